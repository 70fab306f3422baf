#import "layout.typ": paper
#show: paper.with(
  title: "The summer temperature of planted roofs",
  authors: "Luz Ibarra, Tomas Reed and Mei Sato",
  venue: "Invented Building Studies 31 (2023)",
  abstract: [We compared the surface temperature of bare, gravel, stonecrop and moss roofs through
    one hot summer. Plants cool a roof for as long as they have water to lose, and no longer.],
)

= Introduction

A dark roof in full sun can be forty degrees hotter than the air. Planting is often proposed as a
cure, on the ground that evaporation carries heat away. But a thin roof holds little water, and the
hottest days tend to come when it has none left.

= Method

We divided the flat roof of a school into twelve plots, three for each covering. A camera on a mast
took a thermal picture of all the plots every ten minutes from June to August. One tray from each plot
stood on a balance, so that we knew how much water it held.

#pagebreak()
= Results

Wet moss kept the roof nine degrees cooler than bare felt at noon. The cooling came from evaporation,
and ended when the moss had dried, which took about two days of sun.

Stonecrop cooled the roof by only six degrees, but went on doing so for more than a week. Gravel made
a difference of two degrees in any weather.

= Discussion

Moss spends its water quickly. It suits a climate of frequent showers, and stonecrop one of long dry
spells. We did not try watering the moss from a tank, which might give the best of both.
