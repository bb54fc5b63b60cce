package policy

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Block is a piece of a text. Its words are plain: nothing in them is markup.
type Block struct {
	Kind string     `json:"kind" enum:"heading,paragraph,list,table"`
	Text string     `json:"text,omitempty"`
	Rows [][]string `json:"rows,omitempty" doc:"A table's rows, its header first, or a list's items as rows of one cell"`
}

var (
	errEncoding = errors.New("save it as UTF-8")
	errNoTitle  = errors.New(`expected a line "# Title", and some text below it`)
)

// parse reads the part of Markdown that a policy needs: a title, headings, paragraphs, lists and tables. A line such as
// "Updated: 2030-01-31" gives the date.
func parse(source string) (text Text, _ error) {
	var open *Block // the block that the next line may go on with
	start := func(kind string) *Block {
		if open == nil || open.Kind != kind {
			text.Blocks = append(text.Blocks, Block{Kind: kind})
			open = &text.Blocks[len(text.Blocks)-1]
		}
		return open
	}
	for i, line := range strings.Split(strings.TrimPrefix(source, "\ufeff"), "\n") {
		line = strings.TrimSpace(line)
		switch mark, rest, _ := strings.Cut(line, " "); {
		case line == "":
			open = nil
		case mark == "Updated:":
			if _, err := time.Parse(time.DateOnly, rest); err != nil {
				return text, fmt.Errorf("line %d: a day is written like 2030-01-31", i+1)
			}
			text.Updated = rest
		case mark == "#" && text.Title == "":
			text.Title = rest
		case strings.Trim(mark, "#") == "":
			start("heading").Text, open = rest, nil
		case mark == "-" || mark == "*":
			list := start("list")
			list.Rows = append(list.Rows, []string{rest})
		case line[0] == '|' && strings.Trim(line, "|-: ") == "" && strings.Contains(line, "-"): // the rule below a header
		case line[0] == '|':
			table, cells := start("table"), strings.Split(strings.TrimSuffix(line[1:], "|"), "|")
			if len(table.Rows) > 0 && len(cells) != len(table.Rows[0]) {
				return text, fmt.Errorf("line %d: expected %d cells, as in the table's header", i+1, len(table.Rows[0]))
			}
			for j := range cells {
				cells[j] = strings.TrimSpace(cells[j])
			}
			table.Rows = append(table.Rows, cells)
		case open != nil && open.Kind == "list":
			open.Rows[len(open.Rows)-1][0] += " " + line
		default:
			paragraph := start("paragraph")
			paragraph.Text = strings.TrimSpace(paragraph.Text + " " + line)
		}
	}
	if text.Title == "" || len(text.Blocks) == 0 {
		return text, errNoTitle
	}
	return text, nil
}
