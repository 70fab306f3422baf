#!/bin/sh
# Makes the practice PDFs from their text. It needs Typst.
set -eu
cd "$(dirname "$0")"

for name in vale2019 okafor2021 marsh2012 ibarra2023; do
    typst compile --ignore-system-fonts --no-pdf-tags "$name.typ" "../papers/$name.pdf"
done
typst compile --ignore-system-fonts --no-pdf-tags quill2016.typ ../to-add/quill2016.pdf

# This one stands for a scan: a picture of a page, with no text in it.
typst compile --ignore-system-fonts --ppi 110 hale1987.typ scan.png
echo '#set document(date: none); #set page(width: 170mm, height: 240mm, margin: 0mm); #image("scan.png")' |
    typst compile --no-pdf-tags - ../papers/hale1987.pdf
rm scan.png
