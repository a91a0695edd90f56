r"""Praat's way of typing other letters in ASCII: `\sh` is ʃ. Hebrew and mathematical signs are left out."""

import re

# Each entry is the two characters after the backslash, and then what they stand for.
_ENTRIES = r"""
!d¡ "l“ "r” '1ˈ '2ˌ '^́ +v̟ -^̄ -v̠ .fˑ 0^̊ 0v̥ 3v̹ 9-ʢ 9eʕ :^̈ :fː :v̤ ?-ʡ ?d¿ ?gʔ A"Ä
A'Á A;Ą A^Â A`À AeÆ AoÅ A~Ã C'Ć C,Ç C<Č D-Đ D<Ď Dv̻ E"Ë E'É E;Ę E<Ě E^Ê E`È FIﬁ FLﬂ G<Ǧ
G^ʛ I"Ï I'Í I^Î I`Ì L/Ł N'Ń N<Ň N^̆ Nv̪ N~Ñ O"Ö O'Ó O.ʘ O/Ø O:Ő O^Ô O`Ò Oeɶ O~Õ R<Ř S'Ś
S<Š T(̘ T)̙ T<Ť T^̝ ThÞ Tv̞ U"Ü U'Ú U:Ű U^Û U`Ù UoŮ Uv̺ Y"Ÿ Y'Ý Z!Ż Z'Ź Z<Ž ^9ˁ ^?ˀ ^Gᶭ
^Hʱ ^Mᵚ ^Nᵑ ^Yᶣ ^^̂ ^fᶠ ^gˠ ^hʰ ^jʲ ^lˡ ^mᵐ ^nⁿ ^sˢ ^wʷ ^xˣ ^yʸ ^|↑ _u‿ _|↓ `^̀ a"ä a'á
a;ą a^â a_ª a`à abɒ aeæ alα aoå apʼ asɑ atɐ ayɒ a~ã b^ɓ bcʙ beβ bfβ bs\ c'ć c,ç c<č ccɕ
cfχ ciχ cn̚ ctɔ cv̜ d-đ d.ɖ d<ď d^ɗ deδ dhð e"ë e'é e-ɘ e;ę e<ě e^ê e`è efɛ epε erɜ etη
f.ɽ f2ϕ fdƒ ffɸ fhɾ fiφ g<ǧ g^ɠ gaγ gcɢ gfɣ gsɡ h-ħ h^ɦ hcʜ hjɧ hr˞ hsʊ htɥ i"ï i'í i-ɨ
i^î i`ì icɪ idɿ ioι irʅ j-ɟ j^ʄ jcʝ kaκ kbɞ l-ɬ l.ɭ l/ł laλ lcʟ li͡ lzɮ l~ɫ mjɱ mlɰ mtɯ
muμ n'ń n.ɳ n<ň ncɴ ngŋ njɲ nuν nv̯ n~ñ o"ö o'ó o-ɵ o/ø o2ϖ o:ő o^ô o_º o`ò oeœ omω onο
o~õ piπ psψ r.ɻ r<ř rcʀ rhɤ riʁ rlɺ roρ rtɹ s'ś s.ʂ s2ς s<š shʃ siσ srɚ ssß swə t.ʈ t2ϑ
t<ť tSʧ taτ teθ tfθ thþ tsʦ u"ü u'ú u-ʉ u:ű u^û u`ù uoů upυ v^̌ vsʋ vtʌ wtʍ xiξ y"ÿ y'ý
ycʏ ytʎ z!ż z'ź z.ʐ z<ž zcʑ zeζ zhʒ |-ǂ |1ǀ |2ǁ |f| |v̩ ||¶ ~<̴ ~^̃ ~v̰
"""
_LETTERS = {entry[:2]: entry[2] for entry in _ENTRIES.split()}
_TRIGRAPH = re.compile(r"\\(..)")


def without_trigraphs(text: str) -> str:
    return _TRIGRAPH.sub(lambda match: _LETTERS.get(match[1], match[0]), text) if "\\" in text else text
