package review

import (
	"cmp"
	"context"
	"slices"

	"github.com/variantry/variantry/internal/genetics/acmg"
	"github.com/variantry/variantry/internal/lab/analysis"
)

// orderedGenes returns the symbols of the genes that the test was ordered for: those of its gene set and of the case's
// recorded diseases. A tumour with no named set was tested for the cancer genes. A finding in one is never secondary.
func (s *Service) orderedGenes(ctx context.Context, a *analysis.Analysis) ([]string, error) {
	symbols, err := s.diseaseGenes(ctx, a)
	switch {
	case err != nil:
		return nil, err
	case a.GeneSetID != 0:
		keys, err := s.geneSets(ctx, a, "")(a.GeneSetID, a.GeneSetVersion)
		return append(symbols, keys...), err
	case a.Type().IsSomatic():
		release, err := s.Analyses.Release(ctx, a, "")
		if err != nil {
			return nil, err
		}
		return slices.Concat(symbols, release.Cancer().Drivers(), acmg.CancerGenes), nil
	}
	return symbols, nil
}

func (s *Service) diseaseGenes(ctx context.Context, a *analysis.Analysis) ([]string, error) {
	patient, err := s.Analyses.Patient(ctx, a)
	if err != nil || len(patient.Diseases) == 0 {
		return nil, err
	}
	release, err := s.Analyses.Release(ctx, a, "")
	if err != nil || release.HPOVersion() == "" {
		return nil, err
	}
	k, err := release.Phenotypes()
	if err != nil {
		return nil, err
	}
	var symbols []string
	for _, id := range patient.Diseases {
		if place, found := k.FindDisease(id); found {
			for _, g := range k.Diseases[place].Genes {
				gene, _ := release.FindGene(cmp.Or(k.Genes[g].HGNC, k.Genes[g].Symbol))
				symbols = append(symbols, gene.Symbol)
			}
		}
	}
	return symbols, nil
}
