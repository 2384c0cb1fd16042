// Command openapi prints the description that the server gives at /api/openapi.json.
// The browser code's types are made from it.
package main

import (
	"encoding/json"
	"log"
	"os"

	"roost/internal/web"
)

func main() {
	if err := json.NewEncoder(os.Stdout).Encode(web.Description()); err != nil {
		log.Fatal(err)
	}
}
