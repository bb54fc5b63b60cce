package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/platform/blob"
	"github.com/variantry/variantry/internal/platform/database"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

// place is where an installation keeps its records and files.
type place struct {
	data     *string
	postgres string
	bucket   blob.Bucket
}

// recordsFlags adds the flag that names the database.
func recordsFlags(command *cobra.Command, data *string) *place {
	p := &place{data: data}
	command.Flags().StringVar(&p.postgres, "database", "", "keep the records in this PostgreSQL database, as in postgres://USER@HOST/NAME")
	return p
}

// placeFlags also adds those that name the object store.
func placeFlags(command *cobra.Command, data *string) *place {
	p, flags := recordsFlags(command, data), command.Flags()
	flags.StringVar(&p.bucket.Endpoint, "s3-endpoint", "", "keep files in this S3-compatible store, with the keys in VARIANTRY_S3_ACCESS_KEY and VARIANTRY_S3_SECRET_KEY")
	flags.StringVar(&p.bucket.Name, "s3-bucket", "", "its bucket")
	flags.StringVar(&p.bucket.Region, "s3-region", "", "its region, if not us-east-1")
	return p
}

func (p *place) store() (blob.Bucket, error) {
	p.bucket.AccessKey, p.bucket.SecretKey = os.Getenv("VARIANTRY_S3_ACCESS_KEY"), os.Getenv("VARIANTRY_S3_SECRET_KEY")
	switch {
	case p.bucket.Name != "" && p.bucket.Endpoint == "":
		return p.bucket, errors.New("--s3-bucket needs --s3-endpoint")
	case p.postgres != "" && p.bucket.Endpoint == "":
		return p.bucket, errors.New("--database needs --s3-endpoint, because machines that share records must share files too")
	}
	return p.bucket, nil
}

// openRecords makes them if there are none, unless they were moved.
func (p *place) openRecords(ctx context.Context, dir datadir.Dir) (*database.DB, error) {
	if p.postgres != "" {
		return database.OpenPostgres(ctx, p.postgres, dir.Backups())
	}
	if _, err := os.Stat(filepath.Join(string(dir), upkeep.MovedName)); err == nil && !hasRecords(dir) {
		return nil, fmt.Errorf("the records of %s were moved to PostgreSQL: name it with --database", dir)
	}
	return database.OpenSQLite(ctx, dir.Database())
}

func hasRecords(dir datadir.Dir) bool {
	_, err := os.Stat(dir.Database())
	return err == nil
}
