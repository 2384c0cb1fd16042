package vt

import (
	"encoding/binary"
	"errors"
)

// A codec writes values to data, or reads them from it.
type codec struct {
	data            []byte
	reading, inline bool
	err             error
}

var errCutShort = errors.New("the stored screen is cut short")

func (c *codec) fail(err error) {
	c.data = nil
	if c.err == nil {
		c.err = err
	}
}

type integer interface {
	~int | ~int32 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

func number[T integer](c *codec, value *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*value))
		return
	}
	n, size := binary.Uvarint(c.data)
	*value = T(n)
	if size <= 0 {
		c.fail(errCutShort)
		return
	}
	c.data = c.data[size:]
}

func numbers[T integer](c *codec, values ...*T) {
	for _, value := range values {
		number(c, value)
	}
}

// length codes the length of a list whose items take a byte or more each.
func (c *codec) length(n int) int {
	number(c, &n)
	if c.reading && (n < 0 || n > len(c.data)) {
		c.fail(errCutShort)
		return 0
	}
	return n
}

func list[T any](c *codec, items *[]T, visit func(*T)) {
	if n := c.length(len(*items)); c.reading {
		*items = make([]T, n)
	}
	for i := range *items {
		visit(&(*items)[i])
	}
}

func (c *codec) flag(value *bool) {
	var n uint8
	if *value {
		n = 1
	}
	number(c, &n)
	*value = n != 0
}

func (c *codec) bytes(value *[]byte) {
	if n := c.length(len(*value)); c.reading {
		*value, c.data = append([]byte(nil), c.data[:n]...), c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

func (c *codec) text(value *string) {
	data := []byte(*value)
	c.bytes(&data)
	if c.reading {
		*value = string(data)
	}
}
