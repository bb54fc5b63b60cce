package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
)

// InventedSample returns the VCF of a person of the synthetic release, who carries the disease allele of DEMO7.
func InventedSample(name string, seed uint64) []byte {
	var file bytes.Buffer
	_ = synthetic.Demo().WriteSample(&file, synthetic.Sample{Name: name, Seed: seed, DiseaseGene: 7})
	return file.Bytes()
}

// Finding returns the hash of a finished invented sample's pathogenic variant.
func (c *Client) Finding(ctx context.Context, hash string) (string, error) {
	var page review.Page
	err := c.Call(ctx, "POST analyses/"+hash+"/called_variants/", Object{"filter": Object{"field": "clinvar", "in": []string{"pathogenic"}}}, &page)
	if err != nil {
		return "", err
	} else if page.Count != 1 {
		return "", fmt.Errorf("the sample has %d pathogenic variants", page.Count)
	}
	return page.Results[0]["variant_hash"].(string), nil
}

// Report marks that variant, and returns the path of the frozen version with its PDF.
func (c *Client) Report(ctx context.Context, hash string) (path string, pdf []byte, err error) {
	variant, err := c.Finding(ctx, hash)
	if err != nil {
		return "", nil, err
	}
	var version report.Version
	err = errors.Join(
		c.Call(ctx, "POST analyses/"+hash+"/report_checkbox/", Object{"variant_hash": variant, "report_checkbox": true}, nil),
		c.Call(ctx, "POST analyses/"+hash+"/report_versions/", Object{}, &version),
	)
	if path = fmt.Sprintf("report_versions/%d/", version.ID); err == nil {
		err = c.Call(ctx, "POST "+path+"download/", nil, &pdf)
	}
	return path, pdf, err
}
