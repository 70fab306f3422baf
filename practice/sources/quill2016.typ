#import "layout.typ": paper
#show: paper.with(
  title: "Watering a roof from its own rain barrel",
  authors: "Rosa Quill",
  venue: "Invented Building Studies 24 (2016)",
  abstract: [A wick can lift stored rain back onto a low roof, and keep its plants damp through a
    dry week without a pump.],
)

= Introduction

A planted roof sheds water when it has too much, and goes thirsty a few days later. A barrel at the
foot of the drainpipe can carry the surplus over, if there is a cheap way to get it back up.

= Method

I hung a trough under the eaves of a hen house, and led strips of felt from it over the roof, beneath
a layer of stonecrop. A second hen house had the same plants and no trough.

#pagebreak()
= Results

Stored rain, fed back through a wick, kept the roof damp and cool for eight days without a shower. The
roof with no trough was dry after three.

The wick lifted water no higher than fifteen centimetres, so the method suits only a roof that is
nearly flat.
