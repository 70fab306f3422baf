#import "layout.typ": paper
#show: paper.with(
  title: "Water storage in cushion mosses",
  authors: "Ines Vale and Bo de la Torre",
  venue: "Invented Journal of Small Plants 14 (2019)",
  abstract: [We soaked and weighed 60 cushions of three mosses taken from old walls. A cushion
    holds many times its dry mass in water, and most of that water lies between the shoots and
    not inside them. Dense cushions hold the most.],
)

= Introduction

A moss has no roots, and takes its water through its whole surface. Species that live on walls
and rocks grow in tight cushions, which stay damp for hours after the stone around them has dried.
Gardeners have long known this, but we have found no measurement of how much a cushion holds, or of
where the water goes.

We ask two questions. How much water does a cushion hold once it has stopped dripping? And how much
of that water is inside the cells?

= Method

We lifted twenty cushions of each of three species from north-facing walls, and brushed off the
grit. Each was dried for two days at 40 °C and weighed. It was then soaked for an hour, left to drip
for ten minutes on a wire mesh, and weighed again.

To separate the two stores of water, we spun each wet cushion in a salad spinner until its mass no
longer fell. What the spinning removed we call outer water. The rest we call inner water.

We counted the shoots in one square centimetre at the middle of each cushion, and took that as its
density.

#pagebreak()
= Results

A soaked cushion holds twelve times its dry mass in water. The three species differ little, as
Table 1 shows, and no cushion held less than nine times its mass.

#figure(
  table(
    columns: 4,
    [Species], [Cushions], [Water / dry mass], [Outer water],
    [Grey wall moss], [20], [11.2], [78%],
    [Silver thread moss], [20], [12.1], [81%],
    [Velvet cushion], [20], [12.7], [82%],
  ),
  caption: [Water held after ten minutes of dripping.],
)

Four fifths of the water is held between the shoots, by capillary action. A cushion is therefore
more like a sponge than like a succulent. Denser cushions held more, up to about 10#super[2] shoots to
the square centimetre, beyond which there was no further gain.

= Discussion

Since the store is outside the cells, a dead cushion should hold nearly as much as a living one. We
did not test this. Nor did we measure how quickly a cushion that has dried out takes water up again,
for all of ours were soaked for a full hour.

All our cushions were weighed in the laboratory. What they would do on a slope, in wind and in real
rain, is a question for another study.
