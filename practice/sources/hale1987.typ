#import "layout.typ": paper
#show: paper.with(
  title: "A note on moss and slate",
  authors: "Walter Hale",
  venue: "Invented Proceedings of the Roofers' Guild 52 (1987)",
  abstract: [Moss does less harm to a slate roof than is commonly thought.],
)

In thirty years of mending roofs I have seldom found a sound slate broken by moss. I have often
noticed that the gutter of a mossy roof is still running when that of a clean roof has stopped.
