package content_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/lab/report/content"
	"github.com/variantry/variantry/internal/lab/report/words"
)

func TestAnAddedPaperThatIsCitedGivesItsTitleAndIsListedOnce(t *testing.T) {
	cited, other := content.Publication{UID: "1", Title: "A trial"}, content.Publication{Title: "A book"}
	d := &content.Data{}
	d.References = content.References{SortedIDs: []string{"1"}, Articles: map[string]content.Publication{"1": {UID: "1", Author: "Someone, 2020"}}}
	(&content.Edits{Literature: []content.Publication{cited, other}}).Shape(words.In("en"), d)
	assert.Equal(t, cited, d.References.Articles["1"])
	assert.Equal(t, []content.Publication{other}, d.Literature)
}

func TestOneOfAKindIsCountedInTheSingular(t *testing.T) {
	w := words.In("en")
	assert.Equal(t, []string{"1 fusion", "1,200 fusions"}, []string{w.Counted("analysed.fusions", 1), w.Counted("analysed.fusions", 1200)})
}
