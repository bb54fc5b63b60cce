package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/logging"
	"github.com/variantry/variantry/internal/platform/secret"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/bucket"
)

// daemon is the settings that a server and a worker have in common.
type daemon struct {
	*place
	role                         server.Role
	logFormat, logLevel, monitor string
	// parts each check some flags, and put them into the configuration.
	parts []func(*server.Config) error
}

func daemonFlags(command *cobra.Command, data *string) *daemon {
	p, flags := &daemon{place: placeFlags(command, data)}, command.Flags()
	flags.StringVar(&p.logFormat, "log-format", "text", "text or json")
	flags.StringVar(&p.logLevel, "log-level", "warn", "error, warn, or info, which adds a line for each request")
	flags.StringVar(&p.monitor, "metrics-listen", "", "serve /metrics, /healthz and /readyz at this address too, as in 127.0.0.1:9464")
	executor := executorFlags(command)
	p.parts = append(p.parts, sizingFlags(command), connectionFlags(command), accessFlags(command), supportFlags(command))
	p.parts = append(p.parts, func(config *server.Config) (err error) {
		config.Executor, err = executor()
		return err
	})
	return p
}

func sizingFlags(command *cobra.Command) func(*server.Config) error {
	flags := command.Flags()
	memory := flags.Uint16("memory-gib", 4, "the memory to stay under; requests on genomes take turns to do so")
	reserve := flags.Uint32("disk-reserve-gib", 1, "refuse new uploads when the data folder's disk has less free")
	cache := flags.Uint32("s3-cache-gib", 20, "the most that local copies of the object store's files take")
	slots := flags.Uint8("job-slots", 2, "the most analyses that this process annotates at a time")
	return func(config *server.Config) error {
		if *memory < 2 {
			return errors.New("--memory-gib: give at least 2")
		} else if *slots == 0 {
			return errors.New("--job-slots: give at least 1")
		}
		config.Memory, config.DiskReserve, config.CacheSize, config.Slots = int64(*memory)<<30, int64(*reserve)<<30, int64(*cache)<<30, int(*slots)
		return nil
	}
}

// connectionFlags adds the flags of other people's services.
func connectionFlags(command *cobra.Command) func(*server.Config) error {
	flags := command.Flags()
	buckets := flags.String("buckets", "", "a JSON file of the buckets from which sites can import")
	pubMed := flags.String("pubmed", "", "look up publications at this address of NCBI's E-utilities")
	pubMedEmail := flags.String("pubmed-email", "", "the address at which NCBI can reach the operator")
	oncoKB := flags.String("oncokb", "", "let users ask OncoKB's API at this address, with the licence's token in VARIANTRY_ONCOKB_TOKEN")
	return func(config *server.Config) (err error) {
		config.OncoKB.Address, config.OncoKB.Token = *oncoKB, os.Getenv("VARIANTRY_ONCOKB_TOKEN")
		if config.PubMed, config.PubMedEmail = *pubMed, *pubMedEmail; *buckets != "" {
			config.Buckets, err = bucket.ReadSources(*buckets)
		}
		return err
	}
}

func (p *daemon) config() (config server.Config, err error) {
	config.Role = p.role
	config.Store, err = p.store()
	for i := 0; i < len(p.parts) && err == nil; i++ {
		err = p.parts[i](&config)
	}
	if err == nil && p.postgres != "" && os.Getenv(secret.Variable) == "" {
		err = fmt.Errorf("--database needs %s, the same 32 or more random characters on every machine", secret.Variable)
	}
	return config, err
}

// running is a process whose jobs have started.
type running struct {
	*server.App
	db     *database.DB
	logger *slog.Logger
}

// run checks every setting before it touches the data folder, and closes all once work has returned.
func (p *daemon) run(c *cobra.Command, work func(running) error) (err error) {
	ctx := c.Context()
	config, err := p.config()
	logger, logErr := logging.New(c.ErrOrStderr(), p.logFormat, p.logLevel)
	if err = errors.Join(err, logErr); err != nil {
		return err
	}
	debug.SetMemoryLimit(config.Memory * 5 / 8) // the query engine has a quarter, and the program itself the rest
	dir, err := datadir.Create(*p.data)
	if err != nil {
		return err
	}
	unlock, err := dir.Lock()
	if err != nil {
		return fmt.Errorf("%w; each process needs its own, and several share an installation through --database", err)
	}
	defer func() { err = errors.Join(err, unlock()) }()
	db, err := p.openRecords(ctx, dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	app, err := config.Open(ctx, dir, db, logger)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, app.Close()) }()
	r := running{app, db, logger}
	if p.monitor != "" {
		listener, err := listen(ctx, p.monitor, "--metrics-listen")
		if err != nil {
			return err
		}
		monitor := r.httpServer(app.Monitor())
		defer func() { _ = monitor.Close() }()
		go func() { _ = monitor.Serve(listener) }()
		c.Printf("Metrics:    http://%s/metrics\n", listener.Addr())
	}
	if err := app.StartJobs(ctx); err != nil {
		return err
	}
	return work(r)
}

func listen(ctx context.Context, address, flag string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, flag)
	}
	return listener, nil
}

func (r running) httpServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute, ErrorLog: slog.NewLogLogger(r.logger.Handler(), slog.LevelWarn)}
}

func workerCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "worker", Short: "Run the jobs, and serve no panel", Args: cobra.NoArgs}
	p := daemonFlags(command, data)
	p.role = server.JobsOnly
	command.RunE = func(c *cobra.Command, _ []string) error {
		return p.run(c, func(running) error {
			c.Println("Worker:     running jobs")
			<-c.Context().Done()
			return nil
		})
	}
	return command
}
