// Package words holds all that a report says by itself, in six languages. Every language but English is
// machine-translated.
package words

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
)

// Languages are those in which a report can be written.
var Languages = []string{"en", "tr", "de", "vi", "it", "es"}

//go:embed locales/*.json
var localeFiles embed.FS

// Words is the texts of a report in one language.
type Words struct {
	Texts    map[string]string
	language language.Tag
}

var all = sync.OnceValue(func() map[string]Words {
	loaded := map[string]Words{}
	for _, name := range Languages {
		w := Words{language: language.Make(name)}
		text, err := localeFiles.ReadFile("locales/" + name + ".json")
		if err == nil {
			err = json.Unmarshal(text, &w.Texts)
		}
		if err != nil {
			panic(err) // the locale files are part of the program
		}
		loaded[name] = w
	}
	return loaded
})

// In takes one of Languages.
func In(language string) Words { return all()[language] }

// Say returns a text with each {{name}} replaced. The arguments are names and values in turn.
func (w Words) Say(key string, values ...any) string {
	text, found := w.Texts[key]
	if !found {
		return key
	} else if len(values) == 0 {
		return text
	}
	pairs := make([]string, len(values))
	for i, value := range values {
		if pairs[i] = fmt.Sprint(value); i%2 == 0 {
			pairs[i] = "{{" + pairs[i] + "}}"
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// Term returns the text of a term, or the term itself if it is one that a user coined.
func (w Words) Term(prefix, term string) string {
	if text, found := w.Texts[prefix+term]; found {
		return text
	}
	return term
}

// List returns the texts of several terms with one prefix.
func (w Words) List(prefix string, terms []string, separator string) string {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = w.Term(prefix, term)
	}
	return strings.Join(texts, separator)
}

// Within returns a label as it stands inside a sentence.
func (w Words) Within(label string) string {
	_, size := utf8.DecodeRuneInString(label)
	return cases.Lower(w.language).String(label[:size]) + label[size:]
}

// Count writes a whole number with the language's grouping.
func (w Words) Count(n int) string { return message.NewPrinter(w.language).Sprint(n) }

// Counted writes a number with its noun, from the texts key.one and key.many.
func (w Words) Counted(key string, n int) string {
	if n == 1 {
		return w.Say(key + ".one")
	}
	return w.Say(key+".many", "count", w.Count(n))
}

// Number writes at most some decimals.
func (w Words) Number(value float64, decimals int) string {
	return message.NewPrinter(w.language).Sprint(number.Decimal(value, number.MaxFractionDigits(decimals)))
}

// Percent writes a value from 0 to 100. One that is short of either end is never rounded to it.
func (w Words) Percent(value float64) string {
	if value > 0 && value < 100 {
		value = min(max(value, 0.1), 99.9)
	}
	return w.Say("percent", "value", w.Number(value, 1))
}

// Frequency has four decimals, or an exponent below 0.001. Unknown is not zero.
func (w Words) Frequency(value *float64) string {
	switch {
	case value == nil:
		return w.Say("frequency.unknown")
	case *value == 0:
		return w.Say("frequency.absent")
	}
	text := fmt.Sprintf("%.4f", *value)
	if *value < 0.001 {
		text = strings.Replace(fmt.Sprintf("%.2e", *value), "e-0", "e-", 1)
	}
	return strings.Replace(text, ".", w.Say("decimal_sign"), 1)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
