package report

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
)

//go:embed locales/*.json
var localeFiles embed.FS

// words is the texts of a report in one language, by key.
type words map[string]string

// wordsIn takes a language that the API has validated.
func wordsIn(language string) (w words) {
	text, err := localeFiles.ReadFile("locales/" + language + ".json")
	if err == nil {
		err = json.Unmarshal(text, &w)
	}
	if err != nil {
		panic(err) // the locale files are part of the program
	}
	return w
}

// say returns a text with each {{name}} replaced. The arguments are names and values in turn.
func (w words) say(key string, values ...any) string {
	text, found := w[key]
	if !found {
		return key
	}
	pairs := make([]string, len(values))
	for i, value := range values {
		if pairs[i] = fmt.Sprint(value); i%2 == 0 {
			pairs[i] = "{{" + pairs[i] + "}}"
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// list returns the texts of several keys with one prefix.
func (w words) list(prefix string, keys []string, separator string) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = w.say(prefix + key)
	}
	return strings.Join(texts, separator)
}
