// Package server puts the parts together and serves them: the API, the panel and the jobs.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/riverqueue/river"

	"github.com/variantry/variantry/internal/engine/pipeline"
	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/engine/variantstore"
	"github.com/variantry/variantry/internal/lab/account"
	"github.com/variantry/variantry/internal/lab/analysis"
	"github.com/variantry/variantry/internal/lab/cnv"
	"github.com/variantry/variantry/internal/lab/family"
	"github.com/variantry/variantry/internal/lab/filter"
	"github.com/variantry/variantry/internal/lab/kit"
	"github.com/variantry/variantry/internal/lab/occurrence"
	"github.com/variantry/variantry/internal/lab/phenotyping"
	"github.com/variantry/variantry/internal/lab/policy"
	"github.com/variantry/variantry/internal/lab/quality"
	"github.com/variantry/variantry/internal/lab/report"
	"github.com/variantry/variantry/internal/lab/report/literature"
	"github.com/variantry/variantry/internal/lab/review"
	"github.com/variantry/variantry/internal/lab/review/oncokb"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/lab/upload"
	"github.com/variantry/variantry/internal/lab/viewer"
	"github.com/variantry/variantry/internal/platform/api"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/jobs"
	"github.com/variantry/variantry/internal/platform/mail"
	"github.com/variantry/variantry/internal/platform/secret"
	"github.com/variantry/variantry/internal/workflow/about"
	"github.com/variantry/variantry/internal/workflow/bucket"
	"github.com/variantry/variantry/internal/workflow/demo"
	"github.com/variantry/variantry/internal/workflow/intake"
	"github.com/variantry/variantry/internal/workflow/releases"
	"github.com/variantry/variantry/internal/workflow/sheets"
	"github.com/variantry/variantry/internal/workflow/webhook"
)

// App is a whole installation.
type App struct {
	Catalog  *reference.Catalog
	Accounts *account.Service
	Demo     *demo.Service
	Uploads  *upload.Service
	Reviews  *review.Service

	operations

	features []interface{ Routes(*api.API) }
	analyses *analysis.Service
	quality  *quality.Service
	viewer   *viewer.Service
	cnvs     *cnv.Service
	imports  *bucket.Service
	releases *releases.Service
	queue    *jobs.Queue
	executor pipeline.Executor
	variants *variantstore.Store
	logger   *slog.Logger

	literature  literature.Service
	oncoKB      oncokb.Service
	occurrences occurrence.Service
	families    family.Service
	support     support
	living      living
	mail        mail.Service
	secrets     secret.Box
	proxies     []netip.Prefix
	// storeOrigin is where browsers send parts, if that is not the server.
	storeOrigin string
}

// Config holds what an operator can set. The zero Config keeps everything in the data folder.
type Config struct {
	// Store, if it names an endpoint, takes the files in place of the data folder. CacheSize bounds its local copies.
	Store     blob.Bucket
	CacheSize int64
	// Buckets are those from which sites can import.
	Buckets []bucket.Source
	// PubMed, if it is set, is the address of NCBI's E-utilities.
	PubMed string
	// PubMedEmail is where NCBI can reach the operator.
	PubMedEmail string
	// Mail, if it names a server, lets the installation write to its users.
	Mail mail.Config
	// OIDC, if it names an issuer, lets users sign in there.
	OIDC account.OIDC
	// RefusedPasswords are those that nobody may choose.
	RefusedPasswords account.PasswordList
	// TrustedProxies are believed about a client's address, as this machine is.
	TrustedProxies []netip.Prefix
	// OncoKB, if it has an address, can be asked about alterations.
	OncoKB oncokb.Client
	// Executor runs read pipelines. Without one they run on this machine.
	Executor pipeline.Executor
	// Webhooks are told of finished analyses and of signed and frozen reports.
	Webhooks webhook.Config
	// Policies replaces the policy texts, and sets up analytics.
	Policies policy.Config
	Sizing
}

// Open wires the parts around a data folder that the caller has locked, and a database that it keeps open.
func Open(ctx context.Context, dir datadir.Dir, db *database.DB, logger *slog.Logger) (*App, error) {
	return Config{}.Open(ctx, dir, db, logger)
}

// Open is the function Open with an operator's settings.
func (c Config) Open(ctx context.Context, dir datadir.Dir, db *database.DB, logger *slog.Logger) (*App, error) {
	app := &App{Catalog: reference.NewCatalog(string(dir)), logger: logger}
	blobs, err := c.OpenStore(ctx, dir, dir)
	if err == nil {
		err = CheckStore(ctx, db, blobs)
	}
	if err != nil {
		return nil, err
	}
	if s3, remote := blobs.(*blob.S3); remote {
		app.storeOrigin, app.Catalog.Shared = s3.Origin(), db.IsPostgres()
	}
	app.metrics = newMetrics()
	if app.queue, err = app.jobOptions(c).Open(ctx, db, logger); err != nil {
		return nil, err
	}
	if app.variants, err = variantstore.Open(ctx, blobs.LocalRoot(), dir.Temp(), c.memory()/4); err != nil {
		return nil, err
	}
	app.wire(db, blobs)
	if err := app.wireAccess(c, dir); err != nil {
		return nil, err
	}
	app.literature.Address, app.literature.Email = c.PubMed, c.PubMedEmail
	app.oncoKB.Client = c.OncoKB
	app.occurrences.Dir = dir.Occurrences()
	app.Uploads.TempDir, app.imports.Sources = dir.Temp(), c.Buckets
	annotator := &intake.Worker{
		Analyses: app.analyses, Uploads: app.Uploads, Kits: app.quality.Kits, Quality: app.quality,
		Catalog: app.Catalog, Blobs: blobs, TempDir: dir.Temp(), Logger: logger, Finished: app.occurrences.Wake,
	}
	river.AddWorker(app.queue.Workers, annotator)
	app.addLivingWorkers(annotator)
	river.AddWorker(app.queue.Workers, &bucket.Worker{Service: app.imports, Logger: logger})
	river.AddWorker(app.queue.Workers, app.Uploads.Cleaner())
	river.AddWorker(app.queue.Workers, &analysis.Shelver{Service: app.analyses})
	river.AddWorker(app.queue.Workers, &family.Worker{Service: &app.families, TempDir: dir.Temp()})
	river.AddWorker(app.queue.Workers, &cnv.Worker{Service: app.cnvs})
	app.queue.Every(time.Hour, jobs.CleanUp{})
	app.configureSupport(c)
	app.wirePipelines(c, dir)
	return app, app.openOperations(ctx, c, dir)
}

func (a *App) wire(db *database.DB, blobs blob.Store) {
	sites := &site.Service{DB: db, Catalog: a.Catalog}
	a.Accounts = &account.Service{DB: db}
	a.analyses = &analysis.Service{DB: db, Jobs: a.queue, Sites: sites}
	a.Uploads = &upload.Service{DB: db, Blobs: blobs, Sites: sites, RunExists: a.analyses.RunExists}
	a.analyses.Uploads = a.Uploads
	a.imports = &bucket.Service{DB: db, Jobs: a.queue, Uploads: a.Uploads, Analyses: a.analyses}
	a.features = append(a.features, &kit.Service{DB: db, Blobs: blobs}, a.imports)
	sets := &filter.Service{DB: db, Sites: sites}
	a.features, a.Uploads.GeneSets = append(a.features, sets), sets.ForUpload
	reviews := &review.Service{DB: db, Blobs: blobs, Variants: a.variants, Analyses: a.analyses, Sets: sets}
	a.quality = &quality.Service{DB: db, Blobs: blobs, Analyses: a.analyses, Kits: &kit.Service{DB: db, Blobs: blobs}, Review: reviews}
	a.viewer = &viewer.Service{DB: db, Blobs: blobs, Analyses: a.analyses}
	a.features = append(a.features, a.quality, a.viewer)
	reports := &report.Service{DB: db, Blobs: blobs, Accounts: a.Accounts, Analyses: a.analyses, Review: reviews, Quality: a.quality}
	phenotypes := &phenotyping.Service{DB: db, Analyses: a.analyses}
	a.Demo = &demo.Service{DB: db, Sites: sites, Accounts: a.Accounts, Kits: a.quality.Kits, Uploads: a.Uploads, Analyses: a.analyses, Families: &a.families, Review: reviews, Reports: reports}
	a.releases = &releases.Service{DB: db, Catalog: a.Catalog, Logger: a.logger}
	a.features = append(a.features, sites, a.releases, a.Accounts, a.Uploads, a.analyses, phenotypes, reviews, routeSet(reviews.RankingRoutes), reports, a.Demo)
	a.features = append(a.features, &about.Service{Sites: sites, Accounts: a.Accounts})
	a.oncoKB.Review = reviews
	a.features = append(a.features, routeSet(sheets.Routes), &a.literature, &a.oncoKB)
	a.wireVariants(reviews)
	a.wireFamilies(reviews, reports)
	a.wireCNVs(reviews, reports)
	a.wireSupport(reports)
	a.wireLiving(reports)
	a.wireOperations(db, blobs)
}

// routeSet is a part of a feature.
type routeSet func(*api.API)

func (add routeSet) Routes(a *api.API) { add(a) }

func (a *App) routes(mux *http.ServeMux) *api.API {
	routes := api.New(mux, a.logger)
	for _, feature := range a.features {
		feature.Routes(routes)
	}
	return routes
}

// OpenAPI returns the API's document. It needs no data folder.
func OpenAPI() *huma.OpenAPI {
	app := &App{}
	app.wire(nil, nil)
	return app.routes(http.NewServeMux()).OpenAPI()
}

// StartJobs runs queued jobs, and those that an earlier server left unfinished, until Close.
func (a *App) StartJobs(ctx context.Context) error {
	if a.startChores(ctx); a.role != JobsOnly {
		a.occurrences.Start(ctx)
	}
	if a.role == RequestsOnly {
		return nil
	}
	return a.queue.Start(ctx)
}

// Close interrupts the running jobs and stops the query engine.
func (a *App) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	defer a.executor.Close()
	if a.stop != nil {
		a.stop()
	}
	a.releases.Close()
	a.occurrences.Close()
	defer a.Uploads.Close()
	return errors.Join(a.queue.Stop(ctx), a.variants.Close())
}
