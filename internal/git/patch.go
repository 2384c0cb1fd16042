package git

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"roost/internal/wire"
)

// patch reads git's patch format as it is written.
type patch struct {
	files []wire.FileDiff
	// room is how many more bytes of lines may be kept in all, and fileBytes how many this file has.
	room, fileBytes int
	inHunk          bool
	old, new        int // the numbers of the next line
	unended         []byte
}

func (p *patch) Write(data []byte) (int, error) {
	end := bytes.LastIndexByte(data, '\n') + 1
	if end > 0 {
		for line := range strings.Lines(string(p.unended) + string(data[:end])) {
			p.readLine(line[:len(line)-1])
		}
		p.unended = p.unended[:0]
	}
	p.unended = append(p.unended, data[end:]...)
	return len(data), nil
}

func (p *patch) file() *wire.FileDiff { return &p.files[len(p.files)-1] }

func (p *patch) startFile(path string) {
	p.files = append(p.files, wire.FileDiff{ChangedFile: wire.ChangedFile{Path: path, Status: wire.FileModified}})
	p.inHunk, p.fileBytes = false, 0
}

func (p *patch) readLine(line string) {
	names, startsFile := strings.CutPrefix(line, "diff --git ")
	switch {
	case startsFile:
		// The two names are alike, unless a later line says that it is a rename.
		path := strings.TrimPrefix(unquote(names[:len(names)/2]), "a/")
		if len(p.files) > 0 && p.file().Path == path && p.file().Status == wire.FileDeleted {
			p.file().Status, p.inHunk = wire.FileModified, false // a file has become a link, or the reverse
		} else {
			p.startFile(path)
		}
	case len(p.files) == 0:
	case strings.HasPrefix(line, "@@ -"):
		_, after, _ := strings.Cut(line, " +")
		p.old, p.new, p.inHunk = leadingNumber(line[len("@@ -"):]), leadingNumber(after), true
		if file := p.file(); !file.TooLarge {
			file.Hunks = append(file.Hunks, wire.Hunk{Header: line})
		}
	case !p.inHunk:
		p.readHeader(line)
	case line == "": // diff.suppressBlankEmpty
		p.addLine(' ', "")
	default:
		p.addLine(line[0], line[1:])
	}
}

func (p *patch) readHeader(line string) {
	file := p.file()
	if path, ok := strings.CutPrefix(line, "rename from "); ok {
		file.Status, file.OldPath = wire.FileRenamed, unquote(path)
	} else if path, ok := strings.CutPrefix(line, "rename to "); ok {
		file.Path = unquote(path)
	} else if mode, ok := strings.CutPrefix(line, "old mode "); ok {
		file.OldMode = mode
	} else if mode, ok := strings.CutPrefix(line, "new mode "); ok {
		file.Mode = mode
	} else if strings.HasPrefix(line, "new file mode ") && file.Deletions == 0 && !file.Binary {
		file.Status = wire.FileAdded
	} else if strings.HasPrefix(line, "deleted file mode ") {
		file.Status = wire.FileDeleted
	} else if strings.HasPrefix(line, "Binary files ") {
		file.Binary = true
	}
}

func (p *patch) addLine(sign byte, text string) {
	file, line := p.file(), wire.DiffLine{Text: text}
	switch sign {
	case '+':
		line.New, file.Additions = p.new, file.Additions+1
		p.new++
	case '-':
		line.Old, file.Deletions = p.old, file.Deletions+1
		p.old++
	case ' ':
		line.Old, line.New = p.old, p.new
		p.old, p.new = p.old+1, p.new+1
	}
	if file.TooLarge {
		return
	}
	const overhead = 48 // or a file of empty lines would cost nothing
	p.fileBytes, p.room = p.fileBytes+len(text)+overhead, p.room-len(text)-overhead
	switch hunk := &file.Hunks[len(file.Hunks)-1]; {
	case p.fileBytes > maxFileBytes || p.room < 0:
		file.TooLarge, file.Hunks, p.room = true, nil, p.room+p.fileBytes
	case sign == '\\' && len(hunk.Lines) > 0:
		hunk.Lines[len(hunk.Lines)-1].NoNewline = true
	case line.Old+line.New > 0:
		hunk.Lines = append(hunk.Lines, line)
	}
}

func leadingNumber(text string) int {
	end := strings.IndexAny(text, ", ")
	n, _ := strconv.Atoi(text[:max(end, 0)])
	return n
}

func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return strings.Clone(name)
}

// Text writes a diff for a person or a model to read.
func Text(files []wire.FileDiff) string {
	var text strings.Builder
	for _, file := range files {
		fmt.Fprintf(&text, "--- %s (%s)\n", file.Name(), file.Status)
		switch {
		case file.Binary:
			text.WriteString("Binary file\n")
		case file.TooLarge:
			text.WriteString("Too large to show\n")
		case file.Mode != "":
			fmt.Fprintf(&text, "Mode %s → %s\n", file.OldMode, file.Mode)
		}
		for _, hunk := range file.Hunks {
			text.WriteString(hunk.Header + "\n")
			for _, line := range hunk.Lines {
				text.WriteString(string(line.Sign()) + line.Text + "\n")
				if line.NoNewline {
					text.WriteString("\\ No newline at end of file\n")
				}
			}
		}
	}
	return text.String()
}
