#import "layout.typ": paper
#show: paper.with(
  title: "Moss mats delay the runoff from small roofs",
  authors: "Ada Okafor and Nils Lindqvist",
  venue: "Invented Letters on Urban Water 6 (2021)",
  columns: 2,
  abstract: [We covered four of eight shed roofs with mats of moss, and measured what ran off
    them in 31 storms. The moss delayed the peak of the runoff and kept back much of the rain from
    light showers. It made little difference in long storms.],
)

= Introduction

When a storm falls on a town, the drains must take the water from every roof at nearly the same
moment. A planted roof spreads that load over time. But the usual planted roof needs ten centimetres
of soil, and few sheds, garages or porches can bear the weight.

Moss needs no soil. Vale and de la Torre (2019) showed in the laboratory that a cushion stores many
times its own mass of water. We wanted to know whether that store is of any use out of doors, on a
slope, in the weather of an ordinary year.

#colbreak()
= The roofs

We built eight sheds in a row on an allotment. Each had a felt roof of four square metres, which
sloped at ten degrees towards a gutter. Four of the roofs, chosen by lot, were covered with mats of
moss three centimetres deep. The others were left bare.

Each gutter emptied into a tipping bucket, which recorded the time of every tenth of a litre. A rain
gauge stood at each end of the row. We counted as one storm any rain that was parted from the next by
six dry hours.

The mats were laid in March and left for two months to settle. We neither watered nor weeded them.
Blackbirds tore up a corner of one mat in June, and we patched it the same day.

#pagebreak()
= Results

There were 31 storms between May and October. A mat of moss delayed the peak of the runoff by eighteen
minutes on average. The delay was longest when the storm followed three or more dry days.

In showers of less than five millimetres, the covered roofs kept back 64% of the rain. In storms of
more than twenty millimetres they kept back only 9%, since the mats were full within the first hour.

#figure(
  table(
    columns: 3,
    [Rain (mm)], [Storms], [Kept back],
    [under 5], [14], [64%],
    [5 to 20], [12], [31%],
    [over 20], [5], [9%],
  ),
  caption: [Rain kept back by the covered roofs.],
)

#colbreak()
= Weight

A full mat weighed eleven kilograms to the square metre. That is about a tenth of the weight of a
shallow planted roof, and less than the snow for which such sheds are built.

= Temperature

We taped a thermometer under each roof, though that was not the aim of the study. On sunny afternoons
the covered roofs were no cooler than the bare ones once the moss had dried. Dry moss is dark, and
seems to take up as much heat as felt does.

#pagebreak()
= Limits

All eight roofs had the same slope, and stood in one place for one summer. A steeper roof would
probably drain sooner. We have no measurements from winter, when the mats may seldom dry out between
storms.

= Conclusion

A mat of moss is light enough for almost any roof, and takes the edge off a short storm. It is no
defence against a long one.

#colbreak()
#heading(numbering: none)[References]

Vale, I. and de la Torre, B. (2019). Water storage in cushion mosses. _Invented Journal of Small
Plants_ 14.
