// The look of each practice paper. Every page says that the paper is invented.
#let paper(title: "", authors: "", venue: "", columns: 1, abstract: [], body) = {
  set document(title: title, date: none)
  set page(
    width: 170mm,
    height: 240mm,
    margin: (x: 17mm, y: 22mm),
    columns: columns,
    numbering: "1",
    header: text(size: 8pt)[#venue #h(1fr) Invented for practice. Do not cite.],
  )
  set text(size: 10.5pt, hyphenate: true)
  set par(justify: true, leading: 0.72em)
  set heading(numbering: "1")
  show heading: set text(size: 11.5pt)
  show heading: set block(above: 1.5em, below: 0.9em)
  set table(stroke: (x: none, y: 0.4pt))
  show figure.where(kind: table): set figure.caption(position: top)

  place(top + center, float: true, scope: "parent", clearance: 1.6em)[
    #text(size: 17pt, hyphenate: false, title)

    #authors

    #block(width: 88%, align(left, text(size: 9.5pt)[*Abstract.* #abstract]))
  ]
  body
}
