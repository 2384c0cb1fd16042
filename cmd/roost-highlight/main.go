// Command roost-highlight finds the syntax of source text for "roost review",
// which starts it. Package highlight has the protocol.
package main

import (
	"encoding/json"
	"os"
	"path"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"roost/internal/highlight"
)

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request highlight.Request
		if requests.Decode(&request) != nil || replies.Encode(runs(request)) != nil {
			return
		}
	}
}

func runs(request highlight.Request) (runs []highlight.Run) {
	lexer := lexers.Match(path.Base(request.Path))
	if lexer == nil {
		return nil
	}
	tokens, err := lexer.Tokenise(nil, request.Text)
	if err != nil {
		return nil
	}
	for token := range tokens.Stdlib() {
		if n, class := len(runs), classOf(token.Type); n > 0 && runs[n-1].Class == class {
			runs[n-1].Bytes += len(token.Value)
		} else {
			runs = append(runs, highlight.Run{Bytes: len(token.Value), Class: class})
		}
	}
	return runs
}

func classOf(t chroma.TokenType) highlight.Class {
	switch {
	case t == chroma.KeywordType || t == chroma.NameClass || t == chroma.NameAttribute || t.InSubCategory(chroma.NameBuiltin):
		return highlight.Type
	case t == chroma.KeywordConstant || t == chroma.NameConstant || t.InSubCategory(chroma.LiteralNumber):
		return highlight.Number
	case t.InCategory(chroma.Keyword) || t == chroma.OperatorWord || t.InSubCategory(chroma.CommentPreproc):
		return highlight.Keyword
	case t.InSubCategory(chroma.NameFunction) || t == chroma.NameTag || t == chroma.NameDecorator || t == chroma.GenericHeading || t == chroma.GenericSubheading:
		return highlight.Function
	case t.InSubCategory(chroma.LiteralString):
		return highlight.String
	case t.InCategory(chroma.Comment):
		return highlight.Comment
	}
	return highlight.Plain
}
