// Package policy serves the privacy notice, the cookie policy and the data subject form, and passes on the page views of
// users who consent to analytics.
package policy

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/identity"
	"github.com/variantry/variantry/internal/platform/mail"
)

//go:embed texts
var defaults embed.FS

const formName = "data_subject_form"

var names = []string{"privacy_notice", "cookie_policy", formName}

// Config is what the operator has set. The zero Config has the default texts and no analytics.
type Config struct {
	// Replaced holds the operator's texts, by their name and then their language.
	Replaced  map[string]map[string]Text
	Analytics Matomo
}

// Service serves the texts.
type Service struct {
	Config
	Logger *slog.Logger
}

// Text is a policy or the form, in one language.
type Text struct {
	Language string  `json:"language" enum:"en,tr,de,vi,it,es" doc:"Not the one asked for if the operator's text lacks that"`
	Title    string  `json:"title"`
	Updated  string  `json:"last_updated,omitempty" doc:"A day, such as 2030-01-31"`
	Blocks   []Block `json:"blocks"`
	// file is a form that the operator gave as a PDF.
	file []byte
}

// ReadFolder reads the operator's texts, which are named like privacy_notice.en.md. A file that would be ignored is refused.
func ReadFolder(folder string) (map[string]map[string]Text, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	replaced := map[string]map[string]Text{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		name, text, err := readFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name(), err)
		}
		if replaced[name] == nil {
			replaced[name] = map[string]Text{}
		}
		replaced[name][text.Language] = text
	}
	return replaced, nil
}

func readFile(path string) (name string, text Text, err error) {
	name, rest, _ := strings.Cut(filepath.Base(path), ".")
	language, format, _ := strings.Cut(rest, ".")
	isPDF := name == formName && format == "pdf"
	if !slices.Contains(names, name) || !slices.Contains(mail.Languages, language) || format != "md" && !isPDF {
		return "", text, fmt.Errorf("expected NAME.LANGUAGE.md, with a name of %v and a language of %v, or %s.LANGUAGE.pdf", names, mail.Languages, formName)
	}
	content, err := os.ReadFile(path)
	switch {
	case err != nil:
	case isPDF:
		text.file = content
	case !utf8.Valid(content):
		err = errEncoding
	default:
		text, err = parse(string(content))
	}
	text.Language = language
	return name, text, err
}

// text never mixes the operator's texts with the defaults, which would promise different things in different languages.
func (s *Service) text(name, language string) (Text, error) {
	for _, candidate := range append([]string{language}, mail.Languages...) {
		if text, found := s.Replaced[name][candidate]; found {
			return text, nil
		}
	}
	content, err := fs.ReadFile(defaults, "texts/"+name+"."+language+".md")
	if err != nil {
		return Text{}, err
	}
	text, err := parse(string(content))
	text.Language = language
	return text, err
}

func (t Text) updated() time.Time {
	day, _ := time.Parse(time.DateOnly, t.Updated)
	return day
}

type inLanguage struct {
	Language string `query:"lang" enum:"en,tr,de,vi,it,es" default:"en"`
}

// Routes adds the routes of the texts and of analytics.
func (s *Service) Routes(a *api.API) {
	for _, route := range []api.Route{
		{ID: "getPrivacyNotice", Pattern: "GET privacy_notice/", Needs: api.Public, Summary: "The privacy notice"},
		{ID: "getCookiePolicy", Pattern: "GET cookie_policy/", Needs: api.Public, Summary: "The cookie policy"},
	} {
		api.Handle(a, route, func(_ context.Context, _ identity.Caller, in *inLanguage) (*api.Body[Text], error) {
			return api.Reply(s.text(strings.Trim(route.Pattern, "GET /"), in.Language))
		})
	}
	api.Handle(a, api.Route{ID: "downloadDataSubjectForm", Pattern: "GET " + formName + "/", Needs: api.Public, Gives: "application/pdf", Summary: "The Data Subject Application Form"},
		func(_ context.Context, _ identity.Caller, in *inLanguage) (*api.Download, error) {
			text, err := s.text(formName, in.Language)
			if err == nil && text.file == nil {
				text.file, err = text.form()
			}
			return api.NewDownload(formName+"."+text.Language+".pdf", "application/pdf", text.file), err
		})
	s.analyticsRoutes(a)
}
