package followthrough

import "hash/maphash"

// lexiconSize is the number of chains, about one for each word of a language.
const lexiconSize = 2048

// lexicon holds what a language's file says of each word. Every hook process
// fills it anew to look up a few words, so adding a fact costs less than in a
// map: it is put at the head of a chain, and nothing is searched or merged.
type lexicon struct {
	heads [lexiconSize]int32
	// facts[0] ends every chain.
	facts []fact
}

var seed = maphash.MakeSeed()

// fact is one mention of a word, or of a class at the start of a pattern.
type fact struct {
	// word is a hash so long that no two words share one. It keeps facts small and free of pointers.
	word uint64
	next int32
	// index is that of a class or a pattern, as the kind says.
	index uint16
	kind  factKind
}

type factKind uint8

const (
	inClass factKind = iota
	notInClass
	beginsPattern
)

func (l *lexicon) add(word string, kind factKind, index int) {
	key := maphash.String(seed, word)
	head := &l.heads[key%lexiconSize]
	l.facts = append(l.facts, fact{key, *head, uint16(index), kind})
	*head = int32(len(l.facts) - 1)
}

// each visits the facts of a word, the last one added first.
func (l *lexicon) each(word string, visit func(kind factKind, index int)) {
	key := maphash.String(seed, word)
	for i := l.heads[key%lexiconSize]; i != 0; i = l.facts[i].next {
		f := &l.facts[i]
		if f.word == key {
			visit(f.kind, int(f.index))
		}
	}
}
