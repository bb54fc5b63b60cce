package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/variantry/variantry/internal/engine/reference"
	"github.com/variantry/variantry/internal/genome"
)

func referenceCommand(data *string) *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the releases and their sources", Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error { return listReleases(c, reference.NewCatalog(*data)) },
	}
	activate := &cobra.Command{
		Use: "activate RELEASE", Short: "Use a release for new analyses of the assemblies that it holds", Args: oneArgument("a release's id"),
		RunE: func(_ *cobra.Command, args []string) error { return reference.NewCatalog(*data).Activate(args[0]) },
	}
	return group("reference", "Install and list reference releases", installCommand(data), list, activate)
}

func installCommand(data *string) *cobra.Command {
	command := &cobra.Command{Use: "install", Short: "Build a release from a folder of reference files", Args: cobra.NoArgs}
	from := command.Flags().String("from", "", "the folder that holds "+reference.ListName)
	only := command.Flags().String("assembly", "", "GRCh37 or GRCh38; every assembly in the list if it is left out")
	command.RunE = func(c *cobra.Command, _ []string) (err error) {
		if *from == "" {
			return errors.New("name a folder that holds " + reference.ListName + " with --from; docs/reference-data.md says how to make one")
		}
		options := reference.InstallOptions{Folder: *from, Progress: func(line string) { c.PrintErrln(line) }}
		if *only != "" {
			if options.Assembly, err = genome.ParseAssembly(*only); err != nil {
				return err
			}
		}
		catalog := reference.NewCatalog(*data)
		manifest, err := catalog.Install(c.Context(), options)
		if err != nil {
			return err
		}
		active, err := activeFor(catalog, manifest)
		if c.Println(describe(manifest, active)); len(active) < len(manifest.Assemblies()) {
			c.PrintErrln("To use it for new analyses: variantry reference activate", manifest.ID)
		}
		return err
	}
	return command
}

func activeFor(catalog *reference.Catalog, manifest *reference.Manifest) (assemblies []string, err error) {
	for _, assembly := range manifest.Assemblies() {
		active, err := catalog.Active(assembly)
		if err != nil {
			return nil, err
		}
		if active != nil && active.ID == manifest.ID {
			assemblies = append(assemblies, string(assembly))
		}
	}
	return assemblies, nil
}

func describe(manifest *reference.Manifest, active []string) string {
	state := "not active"
	if manifest.Synthetic {
		state = "synthetic: invented data, for invented samples only"
	} else if len(active) > 0 {
		state = "active for " + strings.Join(active, " and ")
	}
	return fmt.Sprintf("%s  built %s  %s", manifest.ID, manifest.Created.Format(time.DateOnly), state)
}

func listReleases(c *cobra.Command, catalog *reference.Catalog) error {
	manifests, err := catalog.List()
	if err == nil && len(manifests) == 0 {
		c.PrintErrln("No release is installed. Build one with: variantry reference install --from FOLDER")
	}
	for _, manifest := range slices.Backward(manifests) {
		active, err := activeFor(catalog, manifest)
		if err != nil {
			return err
		}
		c.Println(describe(manifest, active))
		for _, assembly := range manifest.Assemblies() {
			for _, source := range manifest.Sources[assembly] {
				c.Printf("  %s  %-21s  %-8s  %s, %s\n", assembly, source.Kind, source.Scope, source.Name, source.Version)
			}
		}
	}
	return err
}
