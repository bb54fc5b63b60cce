package review

import (
	"cmp"
	"context"

	"github.com/variantry/variantry/internal/genetics/somatic"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Biomarker is a property of the whole tumour.
type Biomarker struct {
	Name     string          `json:"name" doc:"TMB, MSI, or as it was entered"`
	Known    string          `json:"known_as,omitempty" enum:"Purity,TMB,MSI,PD-L1,HER2"`
	Level    string          `json:"level" doc:"As it was entered. A TMB's is high from 10, else low; or indeterminate if its interval holds 10, or it is high only with the unscreened mutations"`
	Value    *float64        `json:"value,omitempty" doc:"A TMB in mutations per megabase"`
	Interval *somatic.Burden `json:"interval,omitempty" doc:"Of a computed TMB"`
	Band     string          `json:"band,omitempty" enum:"below_1,from_1,from_10,from_50" doc:"Of a PD-L1 that is given as a percentage"`
	Entered  bool            `json:"user" doc:"A person or a case file gave it. Otherwise it is computed"`
}

// Biomarkers is a tumour's biomarkers, with the mutations behind them.
type Biomarkers struct {
	Count   int         `json:"count"`
	Results []Biomarker `json:"results" doc:"Only those that are known. An entered TMB and the computed one are both listed"`
	Mutations
}

// BiomarkerRequest names an annotation.
type BiomarkerRequest struct {
	AnnotationTag string `json:"annotation_tag,omitempty" doc:"The analysis's current one if it is left out"`
	Page          int    `json:"page,omitempty" minimum:"1" maximum:"100000000" default:"1"`
	PageSize      int    `json:"pagesize,omitempty" minimum:"1" maximum:"500" doc:"All if it is left out"`
}

// Biomarkers returns what was entered for a tumour's case, and what its calls give.
func (s *Service) Biomarkers(ctx context.Context, a *analysis.Analysis, request BiomarkerRequest) (*Biomarkers, error) {
	if !a.Type().IsSomatic() {
		return nil, ErrNotSomatic
	}
	details, detailsErr := person.CaseDetails(ctx, s.DB.Conn, identity.System(a.SiteID), a.CaseID)
	mutations, err := s.mutations(ctx, a, request.AnnotationTag)
	if err = cmp.Or(err, detailsErr); err != nil {
		return nil, err
	}
	markers := []Biomarker{}
	if b := mutations.Burden.Result; b != nil {
		markers = append(markers, Biomarker{Name: somatic.TMB, Known: somatic.TMB, Level: mutations.Burden.level(), Value: &b.Value, Interval: b})
	}
	markers = append(markers, enteredBiomarkers(details)...)
	count := len(markers)
	if size := request.PageSize; size > 0 {
		markers = markers[min((request.Page-1)*size, count):min(request.Page*size, count)]
	}
	return &Biomarkers{count, markers, mutations}, nil
}

func enteredBiomarkers(details person.Details) (markers []Biomarker) {
	if tmb := details.TMB; tmb != nil {
		markers = append(markers, Biomarker{Name: somatic.TMB, Known: somatic.TMB, Level: new(somatic.Burden{Low: *tmb, High: *tmb}).Level(), Value: tmb})
	}
	if details.MSI != "" {
		markers = append(markers, Biomarker{Name: somatic.MSI, Known: somatic.MSI, Level: details.MSI})
	}
	for _, given := range details.Biomarkers {
		marker := Biomarker{Name: given.Name, Known: somatic.MarkerNamed(given.Name), Level: given.Level}
		if marker.Known == somatic.PDL1 {
			marker.Band = somatic.PDL1Band(given.Level)
		}
		markers = append(markers, marker)
	}
	for i := range markers {
		markers[i].Entered = true
	}
	return markers
}
