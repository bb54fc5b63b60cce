package cli

import (
	"errors"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/pipeline"
)

// executorFlags adds the flags that say where read pipelines run.
func executorFlags(command *cobra.Command) func() (pipeline.Executor, error) {
	flags := command.Flags()
	name := flags.String("executor", "local", "where read pipelines run: local or slurm")
	cores := flags.Uint16("cores", 0, "the most cores that a pipeline's step uses, if not all of this machine's or 8 on Slurm")
	partition := flags.String("slurm-partition", "", "the partition, if not the default one")
	options := flags.StringArray("slurm-option", nil, "an option for sbatch, as in --slurm-option=--account=lab; can be repeated")
	return func() (pipeline.Executor, error) {
		switch {
		case *name == "slurm":
			program, err := os.Executable()
			return &pipeline.Slurm{Program: program, Cores: int(*cores), Partition: *partition, Options: *options}, err
		case *name != "local":
			return nil, errors.New("--executor: use local or slurm")
		case *partition != "" || len(*options) > 0:
			return nil, errors.New("--slurm-partition and --slurm-option need --executor slurm")
		}
		return pipeline.NewLocal(int(*cores)), nil
	}
}

// stepCommand is what a cluster's job runs.
func stepCommand() *cobra.Command {
	return &cobra.Command{
		Use: pipeline.StepCommand + " FOLDER STEP", Short: "Run one step of a read pipeline", Hidden: true, Args: cobra.ExactArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			run, err := pipeline.Open(args[0], nil)
			if err != nil {
				return err
			}
			cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK"))
			return run.Execute(c.Context(), args[1], max(1, cores))
		},
	}
}
