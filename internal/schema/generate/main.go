// Command generate writes the protocol's JSON Schema bundle to the file that it is given.
package main

import (
	"log"
	"os"

	"roost/internal/schema"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: generate FILE")
	}
	bundle, err := schema.Generate()
	if err == nil {
		err = os.WriteFile(os.Args[1], bundle, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}
