package mail

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/variantry/variantry/internal/platform/testenv"
)

func TestEveryLetterIsInEveryLanguageWithTheSamePlaceholders(t *testing.T) {
	all, err := letters()
	require.NoError(t, err)
	placeholders := func(letter text) []string {
		return placeholder.FindAllString(letter.Subject+strings.Join(letter.Body, ""), -1)
	}
	for _, language := range Languages[1:] {
		assert.ElementsMatch(t, slices.Collect(maps.Keys(all["en"])), slices.Collect(maps.Keys(all[language])), language)
		for name, english := range all["en"] {
			letter := all[language][name]
			assert.ElementsMatch(t, placeholders(english), placeholders(letter), "%s in %s", name, language)
			for _, paragraph := range append([]string{letter.Subject}, letter.Body...) {
				if words := placeholder.ReplaceAllString(paragraph, ""); len(strings.Fields(words)) > 2 {
					assert.NotContains(t, append([]string{english.Subject}, english.Body...), paragraph, "%s in %s is English", name, language)
				}
			}
		}
	}
}

func TestALetterArrivesInItsLanguageWithUsersTextAsText(t *testing.T) {
	inbox := testenv.SMTP(t)
	config := Config{Server: inbox.Address, From: "Variantry <panel@example.org>", PublicURL: "https://lab.example.org/"}
	require.NoError(t, config.Check())
	message := Message{To: "ayse@example.org", Language: "tr", Letter: "invitation", Values: map[string]string{
		"name": "Ayşe {{link}}", "username": "ayse", "site": "Lab\r\nBcc: x@example.org", "link": (&Service{Config: config}).Link("/x?y=1"),
	}}
	require.NoError(t, config.Deliver(t.Context(), message))
	letter := inbox.Next(t)
	assert.Equal(t, []string{"ayse@example.org"}, letter.To)
	assert.Equal(t, "Variantry: Lab Bcc: x@example.org sizi davet ediyor", letter.Subject)
	assert.Contains(t, letter.Body, "Merhaba Ayşe {{link}},")
	assert.Contains(t, letter.Body, "https://lab.example.org/panel/#/x?y=1")

	delete(message.Values, "link")
	assert.ErrorContains(t, config.Deliver(t.Context(), message), "lacks {{link}}")
	for _, wrong := range []Config{{Server: inbox.Address}, {PublicURL: "lab.example.org"}, {Server: "mail:25", From: config.From, PublicURL: config.PublicURL}} {
		assert.Error(t, wrong.Check())
	}
}
