package mail

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Languages are those of the letters, and of users.
var Languages = []string{"en", "tr", "de", "vi", "it", "es"}

// Each feature has a file in each language's folder.
//
//go:embed letters
var letterFiles embed.FS

// text is a letter's wording. Its paragraphs take the place of {{body}} in the letter named frame.
type text struct {
	Subject string   `json:"subject"`
	Body    []string `json:"body"`
}

var placeholder = regexp.MustCompile(`\{\{(\w+)\}\}`)

// letters holds the texts by language and name.
var letters = sync.OnceValues(func() (map[string]map[string]text, error) {
	all := map[string]map[string]text{}
	for _, language := range Languages {
		texts := map[string]text{}
		names, _ := fs.Glob(letterFiles, "letters/"+language+"/*.json")
		for _, name := range names {
			content, err := letterFiles.ReadFile(name)
			if err = cmp.Or(err, json.Unmarshal(content, &texts)); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
		all[language] = texts
	}
	return all, nil
})

// word fills the placeholders in one pass, so that a value which looks like one stays text.
func (m Message) word() (subject, body string, err error) {
	all, err := letters()
	if !slices.Contains(Languages, m.Language) {
		m.Language = Languages[0]
	}
	letter, found := all[m.Language][m.Letter]
	if !found {
		return "", "", cmp.Or(err, fmt.Errorf("there is no letter %s in %s", m.Letter, m.Language))
	}
	fill := func(template string) string {
		return placeholder.ReplaceAllStringFunc(template, func(name string) string {
			value, given := m.Values[strings.Trim(name, "{}")]
			if !given {
				err = fmt.Errorf("the letter %s lacks %s", m.Letter, name)
			}
			return value
		})
	}
	frame := all[m.Language]["frame"]
	subject = fill(strings.Replace(frame.Subject, "{{subject}}", letter.Subject, 1))
	body = fill(strings.Replace(strings.Join(frame.Body, "\n\n"), "{{body}}", strings.Join(letter.Body, "\n\n"), 1))
	return strings.Join(strings.Fields(subject), " "), body + "\n", err
}
