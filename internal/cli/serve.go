package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
	"github.com/variantry/variantry/internal/lab/site"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/server/panel"
	"github.com/variantry/variantry/internal/workflow/demo"
)

func serveCommand(data *string) *cobra.Command {
	command := &cobra.Command{
		Use: "serve", Short: "Serve the panel and the API, and run the jobs", Args: cobra.NoArgs,
		Long: "Serve the panel and the API, and run the jobs.\n\nEach flag can also be set in the environment or in the file of --config: --log-level is VARIANTRY_LOG_LEVEL.",
	}
	p, flags := daemonFlags(command, data), command.Flags()
	address := flags.String("listen", "127.0.0.1:8080", "the address to listen on")
	withDemo := flags.Bool("demo", false, "add a demo site and invented cases to an empty data folder")
	demoCases := flags.String("demo-cases", "all", "the cases of --demo: all, which has one of each kind, or basic")
	noJobs := flags.Bool("no-jobs", false, "leave the jobs to workers")
	certificate := flags.String("tls-cert", "", "serve HTTPS with this PEM certificate chain, which is read again when it changes")
	key := flags.String("tls-key", "", "its PEM key")
	command.RunE = func(c *cobra.Command, _ []string) error {
		if *noJobs && p.postgres == "" {
			return errors.New("--no-jobs needs --database, through which workers share the jobs")
		} else if *noJobs {
			p.role = server.RequestsOnly
		}
		if *demoCases != "all" && *demoCases != "basic" {
			return fmt.Errorf("--demo-cases is all or basic, not %q", *demoCases)
		}
		fullDemo := *demoCases == "all" && !*noJobs // it waits for its analyses
		secure, err := tlsConfig(*certificate, *key)
		if err != nil {
			return err
		}
		listener, err := listen(c.Context(), *address, "--listen")
		if err != nil {
			return err
		}
		defer func() { _ = listener.Close() }()
		page := "http://" + listener.Addr().String() + panel.Path
		if secure != nil {
			listener, page = tls.NewListener(listener, secure), strings.Replace(page, "http", "https", 1)
		}
		return p.run(c, func(r running) error {
			if err := errors.Join(announceSignIn(c, r, page, *withDemo, fullDemo), announceReference(c, r.Catalog)); err != nil {
				return err
			} else if !panel.IsBuilt() {
				c.PrintErrln(panel.Missing)
			}
			c.Printf("Panel:      %s\n", page)
			return serveUntilDone(c.Context(), listener, r.httpServer(r.Handler()))
		})
	}
	return command
}

func announceSignIn(c *cobra.Command, r running, page string, withDemo, fullDemo bool) error {
	used, err := site.Any(c.Context(), r.db.Conn)
	switch {
	case err != nil:
		return err
	case withDemo && !used:
		return r.Demo.Seed(c.Context(), fullDemo, func(password string) {
			c.Printf("Username:   %s\nPassword:   %s\n", demo.Username, password)
		})
	case withDemo:
		c.Printf("Sign in:    as before. For a new password: variantry user password %s --password-stdin\n", demo.Username)
	case !used:
		token, err := r.Setup.NewToken(c.Context())
		if err != nil {
			return fmt.Errorf("preparing the first start: %w", err)
		}
		c.Println("Sign in:    there is no user yet. Open the link below, or run: variantry user add NAME --site SLUG --role system_admin --password-stdin")
		c.Printf("Set up:     %s#/setup?token=%s\n", page, token)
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
	case catalog.Shared:
		c.Println("Reference:  fetched from the object store, if a release is there.", install)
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
