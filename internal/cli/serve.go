package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/server/panel"
	"github.com/variantry/variantry/internal/workflow/bucket"
	"github.com/variantry/variantry/internal/workflow/demo"
)

func serveCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "serve", Short: "Serve the panel and the API, and run the jobs", Args: cobra.NoArgs}
	listen := command.Flags().String("listen", "127.0.0.1:8080", "the address to listen on")
	withDemo := command.Flags().Bool("demo", false, "add a demo site and invented cases to an empty data folder")
	configure, executor := storageFlags(command), executorFlags(command)
	access, support := accessFlags(command), supportFlags(command)
	command.RunE = func(c *cobra.Command, _ []string) error {
		config, err := configure()
		if err == nil {
			err = errors.Join(access(&config), support(&config))
		}
		if err == nil {
			config.Executor, err = executor()
		}
		if err != nil {
			return err
		}
		return serve(c, config, *data, *listen, *withDemo)
	}
	return command
}

// storageFlags adds the flags of object stores, PubMed and OncoKB. Keys have none, because every user of the machine can see arguments.
func storageFlags(command *cobra.Command) func() (server.Config, error) {
	text := func(name, usage string) *string {
		variable := "VARIANTRY_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
		return command.Flags().String(name, os.Getenv(variable), usage+", also set by "+variable)
	}
	endpoint := text("s3-endpoint", "keep files in this S3-compatible store, with the keys in VARIANTRY_S3_ACCESS_KEY and VARIANTRY_S3_SECRET_KEY")
	name, region := text("s3-bucket", "its bucket"), text("s3-region", "its region, if not us-east-1")
	cache := command.Flags().Uint32("s3-cache-gib", 20, "the most that local copies of its files take")
	buckets := text("buckets", "a JSON file of the buckets from which sites can import")
	pubMed := text("pubmed", "look up publications at this address of NCBI's E-utilities")
	pubMedEmail := text("pubmed-email", "the address at which NCBI can reach the operator")
	oncoKB := text("oncokb", "let users ask OncoKB's API at this address, with the licence's token in VARIANTRY_ONCOKB_TOKEN")
	return func() (config server.Config, err error) {
		config.OncoKB.Address, config.OncoKB.Token = *oncoKB, os.Getenv("VARIANTRY_ONCOKB_TOKEN")
		config.PubMed, config.PubMedEmail = *pubMed, *pubMedEmail
		config.CacheSize, config.Store = int64(*cache)<<30, blob.Bucket{
			Endpoint: *endpoint, Name: *name, Region: *region,
			AccessKey: os.Getenv("VARIANTRY_S3_ACCESS_KEY"), SecretKey: os.Getenv("VARIANTRY_S3_SECRET_KEY"),
		}
		if *name != "" && *endpoint == "" {
			return config, errors.New("--s3-bucket needs --s3-endpoint")
		} else if *buckets != "" {
			config.Buckets, err = bucket.ReadSources(*buckets)
		}
		return config, err
	}
}

func serve(c *cobra.Command, config server.Config, data, address string, withDemo bool) (err error) {
	ctx := c.Context()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer func() { _ = listener.Close() }()
	dir, err := datadir.Create(data)
	if err != nil {
		return err
	}
	unlock, err := dir.Lock()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, unlock()) }()
	db, err := database.OpenSQLite(ctx, dir.Database())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	logs := slog.NewTextHandler(c.ErrOrStderr(), &slog.HandlerOptions{Level: slog.LevelWarn})
	app, err := config.Open(ctx, dir, db, slog.New(logs))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	if err := app.StartJobs(ctx); err != nil {
		return err
	}
	if err := errors.Join(announceSignIn(c, app, db, withDemo), announceReference(c, app.Catalog)); err != nil {
		return err
	}
	c.Printf("Panel:      http://%s%s\n", listener.Addr(), panel.Path)
	return serveUntilDone(ctx, listener, &http.Server{
		Handler: app.Handler(), ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(logs, slog.LevelWarn),
	})
}

func announceSignIn(c *cobra.Command, app *server.App, db *database.DB, withDemo bool) error {
	used, err := site.Any(c.Context(), db.Conn)
	switch {
	case err != nil:
		return err
	case withDemo && !used:
		return app.Demo.Seed(c.Context(), func(password string) {
			c.Printf("Username:   %s\nPassword:   %s\n", demo.Username, password)
		})
	case withDemo:
		c.Printf("Sign in:    as before. For a new password: variantry user password %s --password-stdin\n", demo.Username)
	case !used:
		c.Println("Sign in:    there is no user yet. Add one: variantry user add NAME --site SLUG --role site_admin --password-stdin")
	}
	return nil
}

func announceReference(c *cobra.Command, catalog *reference.Catalog) error {
	hasReal := false
	for _, assembly := range genome.Assemblies {
		active, err := catalog.Active(assembly)
		if err != nil {
			return err
		}
		if active != nil {
			hasReal = true
			c.Printf("Reference:  %s release %s\n", assembly, active.ID)
		}
	}
	installed, err := catalog.List()
	const install = "For real samples: variantry reference install --from FOLDER"
	switch {
	case hasReal:
	case len(installed) > 0:
		c.Println("Reference:  only the synthetic release, whose genes and variants are invented.", install)
	default:
		c.Println("Reference:  none.", install)
	}
	return err
}

// serveUntilDone gives the requests under way a few seconds to end.
func serveUntilDone(ctx context.Context, listener net.Listener, httpServer *http.Server) error {
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if httpServer.Shutdown(ctx) != nil {
		return httpServer.Close()
	}
	return nil
}
