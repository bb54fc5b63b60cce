// Package demo fills an empty installation with a site and invented cases, through the same steps as a real upload.
package demo

import (
	"bytes"
	"context"
	"fmt"

	"github.com/variantry/variantry/internal/engine/synthetic"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/person"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/identity"
)

// Username is the demo's account.
const Username = "demo"

// Service makes the demo.
type Service struct {
	DB       *database.DB
	Sites    *site.Service
	Accounts *account.Service
	Kits     *kit.Service
	Uploads  *upload.Service
	Analyses *analysis.Service
	Families *family.Service
	Review   *review.Service
	Reports  *report.Service
}

type demoCase struct {
	gene, age   int
	sex, reason string
}

var cases = []demoCase{
	{0, 41, "male", "Invented case with no known disease allele."},
	{42, 34, "female", "Invented case. Look for a frameshift in the invented gene DEMO42."},
	{7, 6, "female", "Invented case. Look for a frameshift in the invented gene DEMO7."},
}

// Seed adds the demo if the installation has no site, and otherwise does nothing. It hands over the new account's
// password as soon as the account exists, so that an interruption cannot lose it. The full demo adds a case of each
// kind to the three plain ones, and needs the jobs to be running.
func (s *Service) Seed(ctx context.Context, full bool, announce func(password string)) error {
	if used, err := site.Any(ctx, s.DB.Conn); err != nil || used {
		return err
	}
	world := synthetic.Demo()
	if full {
		world = synthetic.FullDemo()
	}
	if _, err := world.Install(ctx, s.Sites.Catalog); err != nil {
		return err
	}
	password := account.RandomPassword()
	caller, err := s.Accounts.Add(ctx, account.NewUser{
		Username: Username, Password: password, Role: identity.SystemAdmin, SiteSlug: "demo", SiteName: "Demo laboratory",
	})
	if err != nil {
		return err
	}
	announce(password)
	run, err := s.Uploads.Start(ctx, caller, upload.Request{
		RunName: "Invented demo run", AnalysisType: "germline_vcf", GenomeVersion: string(synthetic.Assembly),
	})
	for i := 0; i < len(cases) && err == nil; i++ {
		err = s.addCase(ctx, caller, world, run.ID, i)
	}
	if err != nil || !full {
		return err
	}
	return tour{s, caller, world}.add(ctx)
}

func (s *Service) addCase(ctx context.Context, caller identity.Caller, world *synthetic.World, uploadID int64, i int) error {
	c, name := cases[i], fmt.Sprintf("INVENTED-%02d", i+1)
	var file bytes.Buffer
	if err := world.WriteSample(&file, synthetic.Sample{Name: name, Seed: uint64(i + 1), DiseaseGene: c.gene, PrivatePerGene: 0.3}); err != nil {
		return err
	}
	object, err := s.Uploads.Store(ctx, caller, uploadID, name+".vcf.gz", file.Bytes())
	if err != nil {
		return err
	}
	sequences, err := s.Uploads.AddSequences(ctx, caller, object.ID)
	if err != nil {
		return err
	}
	created, err := s.Analyses.Create(ctx, caller, sequences[0].ID)
	if err != nil {
		return err
	}
	return s.DB.InTx(ctx, func(tx *database.Tx) error {
		if err := person.AddToPicture(ctx, tx, caller, created.CaseID, pictureOf(world, c.gene)); err != nil {
			return err
		}
		return person.UpdateCase(ctx, tx, caller, created.CaseID, person.Changes{
			Name: new(fmt.Sprintf("Invented person %d", i+1)), Sex: &c.sex, Age: &c.age, ReasonForApplication: &c.reason,
		})
	})
}

// Routes adds the route of an invented file, with which the upload can be tried on the synthetic release.
func (*Service) Routes(a *api.API) {
	api.Handle(a, api.Route{ID: "getExampleVCF", Pattern: "GET example_vcf/", Needs: identity.Read, Gives: "application/gzip", Summary: "An invented sample for the demo's synthetic release"},
		func(context.Context, identity.Caller, *api.None) (*api.Download, error) {
			var file bytes.Buffer
			err := synthetic.Demo().WriteSample(&file, synthetic.Sample{Name: "INVENTED-EXAMPLE", Seed: 100, DiseaseGene: 19, PrivatePerGene: 0.3})
			return api.NewDownload("invented-example.grch38.vcf.gz", "application/gzip", file.Bytes()), err
		})
}
