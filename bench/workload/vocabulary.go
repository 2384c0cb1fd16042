package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// word is some text and the number of columns that it takes.
type word struct {
	text  string
	width int
}

// vocabulary draws words by Zipf's law, as real text does, so that the output
// compresses neither much better nor much worse than real text.
type vocabulary struct {
	words []word
	rank  *rand.Zipf
}

const vocabularySize = 30_000

func newVocabulary(r *rand.Rand, coin func(rank int) word) vocabulary {
	words := make([]word, vocabularySize)
	for rank := range words {
		words[rank] = coin(rank)
	}
	return vocabulary{words, rand.NewZipf(r, 1.05, 8, vocabularySize-1)}
}

func (v vocabulary) draw() word { return v.words[v.rank.Uint64()] }

var (
	onsets     = strings.Fields("b c d f g h l m n p r s t v w br ch cl pr sh st str th tr qu")
	rimes      = strings.Fields("a e i o u an ar at ead en er est ex il in ing ion ock or out um y")
	extensions = strings.Fields("go rs ts py c json md")
	brackets   = []string{"%s()", "%s,", "%s.", "%s:", "[%s]", `"%s"`, "--%s", "%s;"}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func syllables(r *rand.Rand, most int) string {
	var text strings.Builder
	for range 1 + r.IntN(most) {
		text.WriteString(pick(r, onsets) + pick(r, rimes))
	}
	return text.String()
}

// latinVocabulary has the words, names and paths of prose, code and logs.
func latinVocabulary(r *rand.Rand) vocabulary {
	const shortWords = 100
	return newVocabulary(r, func(rank int) word {
		text := syllables(r, 3)
		switch shape := r.IntN(20); {
		case rank < shortWords:
			text = syllables(r, 1)
		case shape == 0:
			text += fmt.Sprintf("/%s.%s", syllables(r, 2), pick(r, extensions))
		case shape == 1:
			text += "_" + syllables(r, 2)
		case shape == 2:
			text = strings.ToUpper(text[:1]) + text[1:]
		case shape < 7:
			text = fmt.Sprintf(pick(r, brackets), text)
		}
		return word{text, len(text)}
	})
}

// script is a range of characters that are two columns wide.
type script struct{ first, count int32 }

var (
	han      = script{'一', 6000}
	hiragana = script{'ぁ', 83}
	katakana = script{'ァ', 86}
	hangul   = script{'가', 11172}
	stops    = script{'、', 2}
	scripts  = []script{han, han, han, han, han, hiragana, hiragana, katakana, hangul, stops}
)

func cjkVocabulary(r *rand.Rand) vocabulary {
	return newVocabulary(r, func(int) word {
		from, runes := pick(r, scripts), make([]rune, 1+r.IntN(4))
		if from == stops {
			runes = runes[:1]
		}
		for i := range runes {
			runes[i] = from.first + r.Int32N(from.count)
		}
		return word{string(runes), 2 * len(runes)}
	})
}
