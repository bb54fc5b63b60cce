package policy

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/format/pdf"
	"github.com/variantry/variantry/internal/platform/mail"
)

func TestEveryLanguageHasEveryTextWithTheEnglishOnesShape(t *testing.T) {
	shape := func(text Text) (parts []any) {
		for _, block := range text.Blocks {
			parts = append(parts, block.Kind, len(block.Rows))
		}
		return append(parts, text.Updated)
	}
	for _, name := range names {
		english, err := new(Service).text(name, "en")
		require.NoError(t, err)
		for _, language := range mail.Languages[1:] {
			text, err := new(Service).text(name, language)
			require.NoError(t, err)
			assert.Equal(t, shape(english), shape(text), "%s in %s", name, language)
			for i, block := range text.Blocks {
				assert.NotEqual(t, english.Blocks[i], block, "%s in %s is English", name, language)
			}
			source, _ := defaults.ReadFile("texts/" + name + "." + language + ".md")
			assert.Empty(t, pdf.Unprintable(string(source)+"□"))
		}
	}
}

func TestAnOperatorsTextReplacesTheDefaultInEveryLanguage(t *testing.T) {
	folder := t.TempDir()
	write := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	write("privacy_notice.de.md", "\ufeff# Unser Hinweis\r\nUpdated: 2023-01-12\r\n\r\nEins\r\n<b>zwei</b>\r\n## Teil\r\n- a\r\n  b\r\n* c\r\n\r\n|x|y|\r\n|:-|-|\r\n|1||\r\n")
	write("data_subject_form.tr.pdf", "%PDF-ours")
	replaced, err := ReadFolder(folder)
	require.NoError(t, err)
	s := &Service{Config: Config{Replaced: replaced}}
	text, _ := s.text("privacy_notice", "vi")
	assert.Equal(t, Text{Language: "de", Title: "Unser Hinweis", Updated: "2023-01-12", Blocks: []Block{
		{Kind: "paragraph", Text: "Eins <b>zwei</b>"},
		{Kind: "heading", Text: "Teil"},
		{Kind: "list", Rows: [][]string{{"a b"}, {"c"}}},
		{Kind: "table", Rows: [][]string{{"x", "y"}, {"1", ""}}},
	}}, text)
	text, _ = s.text(formName, "tr")
	assert.Equal(t, "%PDF-ours", string(text.file))
	text, _ = s.text("cookie_policy", "it")
	assert.Equal(t, "Informativa sui cookie", text.Title)

	for name, fault := range map[string][2]string{
		"privacy.en.md": {"# A\nb", "expected NAME"}, "cookie_policy.en.md": {"no title", "# Title"}, "cookie_policy.de.md": {"# Gr\xf6\xdfe\nb", "UTF-8"},
		"cookie_policy.es.md": {"# A\nUpdated: 12.01.2023", "line 2"}, "cookie_policy.it.md": {"# A\n|a|b|\n|c|", "line 3"},
	} {
		write(name, fault[0])
		_, err := ReadFolder(folder)
		assert.ErrorContains(t, err, name)
		assert.ErrorContains(t, err, fault[1])
		require.NoError(t, os.Remove(filepath.Join(folder, name)))
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# A\nUpdated: 2030-01-31\n\nb\n## C\n- d\n e\n|f|g|\n|-|-|\n| | |")
	f.Fuzz(func(t *testing.T, source string) {
		text, err := parse(source)
		for _, block := range text.Blocks {
			for _, row := range block.Rows {
				assert.True(t, err != nil || len(row) == len(block.Rows[0]) && len(row) > 0)
			}
		}
	})
}
