#import "layout.typ": paper
#show: paper.with(
  title: "How dried moss recovers after rain",
  authors: "Edith Marsh",
  venue: "Invented Journal of Small Plants 7 (2012)",
  abstract: [Wall mosses survive weeks without water. I dried cushions for up to forty days, wetted
    them, and timed their recovery. They took up water within minutes, and were growing again by
    the next day.],
)

= Introduction

A wall moss spends much of the summer dry, brittle and to all appearance dead. That it revives is
well known. How long the revival takes, and whether a long drought slows it, has been less studied.

That a cushion stores water between its shoots was first suggested by Orsk (2001), in a book that is
now hard to find. I take that for granted here, and ask only how soon the store can be filled again.

= Method

I kept 48 cushions on a dry shelf for five, ten, twenty or forty days. Each was then sprayed with
rainwater for a quarter of an hour, and weighed at intervals for two days. A further twelve cushions
were kept damp throughout, for comparison.

I judged a cushion to be growing again when it gave off oxygen under a lamp.

#pagebreak()
= Results

A dried cushion regains its full capacity to store water within one day of rain. Half of that
capacity is back in the first ten minutes, as the leaves unfold and the gaps between the shoots close
up.

The length of the drought made no difference up to twenty days. After forty days, the cushions shed the
first few minutes of spray as a waxed coat would, but they too had recovered by the next morning.

Growth came back more slowly than storage. Most cushions gave off oxygen after six hours, and all did
after twenty.

= Discussion

The store of water is a matter of the cushion's shape, and so does not have to wait for the plant to
wake. A moss that looks dead in August is ready for the first storm of September.

#heading(numbering: none)[References]

Orsk, P. (2001). _The life of walls_. Invented Press.
