package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/variantry/variantry/internal/genetics/gene"
	"github.com/variantry/variantry/internal/lab/report/content"
)

func TestAFindingsDiseasesAreInTheOrderOfTheCase(t *testing.T) {
	facts := &gene.Facts{Diseases: []gene.Disease{
		{ID: "OMIM:1", Name: "Anaemia", Inheritance: gene.AutosomalRecessive},
		{ID: "OMIM:2", Name: "Cancer", Inheritance: gene.AutosomalDominant},
		{ID: "OMIM:3", Name: "Syndrome", Inheritance: gene.AutosomalDominant},
		{ID: "MONDO:4", Name: "obsolete anaemia", Validity: "definitive"},
		{ID: "OMIM:5", Name: "OMIM:5"},
		{ID: "OMIM:6", Name: "Risk", Susceptibility: true},
		{ID: "ORPHA:7", Name: "Modified"},
	}}
	plain := suspicion{fit: noFit}
	names := func(s suspicion, f content.Finding) (all []string) {
		for _, disease := range s.diseases(facts, &f) {
			all = append(all, disease.Name)
		}
		return all
	}
	assert.Equal(t, []string{"Cancer", "Syndrome", "Anaemia"}, names(plain, content.Finding{Genotype: "het"}))
	assert.Equal(t, "Anaemia", names(plain, content.Finding{Genotype: "hom"})[0])
	assert.Equal(t, "Syndrome", names(plain, content.Finding{Condition: "syndrome"})[0])
	assert.Equal(t, "Risk", names(plain, content.Finding{Condition: "A risk (OMIM:6)"})[0])
	assert.Equal(t, "Modified", names(suspicion{[]string{"ORPHA:7"}, plain.fit}, content.Finding{})[0])
	assert.Equal(t, "Syndrome", names(suspicion{fit: func(id string) float64 { return float64(count(id == "OMIM:3")) }}, content.Finding{})[0])
	assert.Equal(t, []string{"Anaemia", "Cancer", "Syndrome"}, names(suspicion{fit: func(id string) float64 { return map[string]float64{"OMIM:1": 2, "OMIM:3": 1}[id] }}, content.Finding{Genotype: "het"}),
		"the signs do not hide the gene's usual disease")

	facts.SecondaryFindings = []gene.SecondaryFinding{{Disease: "anaemia"}, {Disease: "syndrome"}}
	assert.Equal(t, []string{"Syndrome", "Anaemia", "Cancer"}, names(plain, content.Finding{Genotype: "het"}))

	facts.Diseases = facts.Diseases[3:]
	assert.Equal(t, []string{"Risk", "Modified"}, names(plain, content.Finding{}), "a gene that causes nothing keeps what is known")
}

func TestOnlyTheDiseasesThatBestExplainTheSignsFit(t *testing.T) {
	scores := make([]float64, 100)
	scores[0], scores[1], scores[2] = 9, 8, 7
	fit := fitBy(scores, func(id string) (int32, bool) {
		place, described := map[string]int32{"first": 0, "second": 1, "third": 2}[id]
		return place, described
	})
	assert.Equal(t, []float64{9, 8, 0, 0}, []float64{fit("first"), fit("second"), fit("third"), fit("undescribed")})
}
