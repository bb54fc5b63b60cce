package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/platform/atomicfile"
	"github.com/variantry/variantry/internal/platform/datadir"
	"github.com/variantry/variantry/internal/platform/secret"
	"github.com/variantry/variantry/internal/server"
	"github.com/variantry/variantry/internal/workflow/upkeep"
)

func backupCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "backup -o FILE", Short: "Write the whole installation to one file, also while it is serving", Args: cobra.NoArgs}
	p := placeFlags(command, data)
	output := command.Flags().StringP("output", "o", "", "the file to write, or - for standard output")
	recordsOnly := command.Flags().Bool("records-only", false, "leave out the files and the releases, where those are backed up by other means")
	require(command, "output")
	command.RunE = func(c *cobra.Command, _ []string) error {
		return p.beside(c, func(i upkeep.Installation) error {
			write := func(out io.Writer) error { return i.Backup(c.Context(), out) }
			switch {
			case *recordsOnly && *output == "-":
				return errors.New("--records-only writes a file, not standard output")
			case *recordsOnly:
				return i.DB.Snapshot(c.Context(), *output)
			case *output == "-":
				out := bufio.NewWriterSize(c.OutOrStdout(), 1<<20)
				return errors.Join(write(out), out.Flush())
			}
			return atomicfile.Write(*output, write)
		})
	}
	return command
}

func verifyCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "verify", Short: "Check every stored file, every frozen report and the audit chain", Args: cobra.NoArgs}
	p := placeFlags(command, data)
	removeStrays := command.Flags().Bool("remove-strays", false, "also delete the stored files that no record has named for a day")
	command.RunE = func(c *cobra.Command, _ []string) error {
		return p.beside(c, func(i upkeep.Installation) error {
			faults, err := i.Verify(c.Context(), *removeStrays)
			for _, fault := range faults {
				c.Println("FAULT:", fault)
			}
			if err == nil && len(faults) > 0 {
				return fmt.Errorf("the installation is not whole (faults: %d): %s", len(faults), faults[0])
			} else if err == nil {
				c.Println("The installation is whole.")
			}
			return err
		})
	}
	return command
}

func restoreCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "restore FILE", Short: "Fill an empty installation from a backup; - is standard input", Args: oneArgument("one backup")}
	p := placeFlags(command, data)
	command.RunE = func(c *cobra.Command, args []string) error {
		backup := c.InOrStdin()
		if args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			backup = file
		}
		return p.alone(c, func(i upkeep.Installation) error {
			if err := i.Restore(c.Context(), backup); err != nil {
				return err
			}
			if files, _ := os.ReadDir(i.Dir.Files()); len(files) == 0 && upkeep.KindOf(i.Blobs) == "folder" {
				c.PrintErrf("%s has no stored files. If the backup was of the records alone, copy files/ and reference/ into it.\n", i.Dir)
			}
			return nil
		})
	}
	return command
}

func moveCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "move --database URL --s3-endpoint URL --s3-bucket NAME", Short: "Move a one-machine installation to PostgreSQL and an object store", Args: cobra.NoArgs}
	p := placeFlags(command, data)
	command.RunE = func(c *cobra.Command, _ []string) error {
		if p.postgres == "" {
			return errors.New("move needs --database")
		}
		return p.alone(c, func(i upkeep.Installation) error { return i.Move(c.Context()) })
	}
	return command
}

// beside opens an installation that exists, and leaves a running server's temporary files and local copies alone.
func (p *place) beside(c *cobra.Command, use func(upkeep.Installation) error) error {
	if absolute, _ := filepath.Abs(*p.data); p.postgres == "" && !hasRecords(datadir.Dir(absolute)) {
		return fmt.Errorf("%s has no records: name the data folder with --data, or PostgreSQL with --database", absolute)
	}
	dir, err := datadir.Create(*p.data)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "variantry-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	return p.open(c, dir, datadir.Dir(scratch), true, func(i upkeep.Installation) error {
		if err := server.CheckStore(c.Context(), i.DB, i.Blobs); err != nil {
			return err
		}
		return use(i)
	})
}

// alone locks the data folder of an installation that is about to be filled.
func (p *place) alone(c *cobra.Command, fill func(upkeep.Installation) error) error {
	dir, err := datadir.Create(*p.data)
	if err != nil {
		return err
	}
	unlock, err := dir.Lock()
	if err != nil {
		return err
	}
	if err := errors.Join(p.open(c, dir, dir, p.postgres != "", fill), unlock()); err != nil {
		return err
	}
	c.PrintErrln("Done. variantry verify checks the result.")
	if key := filepath.Join(string(dir), secret.FileName); p.postgres != "" {
		if _, err := os.Stat(key); err == nil {
			c.PrintErrf("On every machine, set %s to the text of %s.\n", secret.Variable, key)
		}
	}
	return nil
}

func (p *place) open(c *cobra.Command, dir, scratch datadir.Dir, withRecords bool, use func(upkeep.Installation) error) error {
	i := upkeep.Installation{Dir: dir, Say: func(line string) { c.PrintErrln(line) }}
	bucket, err := p.store()
	if err == nil {
		i.Blobs, err = server.Config{Store: bucket}.OpenStore(c.Context(), dir, scratch)
	}
	if err != nil {
		return err
	} else if !withRecords {
		return use(i)
	}
	if i.DB, err = p.openRecords(c.Context(), dir); err != nil {
		return err
	}
	return errors.Join(use(i), i.DB.Close())
}
