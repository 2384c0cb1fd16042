package format

import "iter"

// Named is a mapping that keeps the file's order.
type Named[T any] struct {
	names  []string
	values map[string]T
}

// Get finds a value by its name.
func (n Named[T]) Get(name string) (T, bool) {
	value, ok := n.values[name]
	return value, ok
}

// Names lists the names in order. The caller must not change the list.
func (n Named[T]) Names() []string { return n.names }

// All yields the names and values in order.
func (n Named[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, name := range n.names {
			if !yield(name, n.values[name]) {
				return
			}
		}
	}
}

func (n *Named[T]) add(name string, value T) {
	if n.values == nil {
		n.values = map[string]T{}
	}
	n.names = append(n.names, name)
	n.values[name] = value
}
