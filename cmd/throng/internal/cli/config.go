package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/viper"
)

const (
	configName = "config.yaml"
	// configVersion is the newest format of config file that this program reads.
	configVersion = 1
	configLimit   = 1 << 20
)

// userConfigDir is replaced in tests.
var userConfigDir = os.UserConfigDir

// findConfig returns the config file to read when none is named, or "".
func findConfig() string {
	places := []string{configName}
	if folder, err := userConfigDir(); err == nil {
		places = append(places, filepath.Join(folder, "throng", configName))
	}
	for _, path := range places {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path
		}
	}
	return ""
}

// readConfig loads a config file into values, and reports all its faults at once.
func readConfig(values *viper.Viper, path string) error {
	if path == "" {
		if path = findConfig(); path == "" {
			return nil
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("reading settings: %w", err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, configLimit+1))
	if err != nil {
		return fmt.Errorf("reading settings: %w", err)
	}
	if len(text) > configLimit {
		return fmt.Errorf("%s: a config file may have at most 1 MiB", path)
	}
	values.SetConfigType("yaml")
	if err := values.ReadConfig(bytes.NewReader(text)); err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}

	found := values.AllSettings()
	if version, given := found["version"]; given && fmt.Sprint(version) != fmt.Sprint(configVersion) {
		return fmt.Errorf("%s: version is %v, and this Throng reads version %d", path, version, configVersion)
	}
	delete(found, "version")
	var faults []error
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if err := checkConfigEntry(key, found[key]); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", path, err))
		}
	}
	return errors.Join(faults...)
}

func checkConfigEntry(key string, value any) error {
	known, ok := knownSettings[key]
	if !ok {
		if near := nearestSetting(key); near != "" {
			return fmt.Errorf("unknown setting %q; did you mean %q?", key, near)
		}
		return fmt.Errorf("unknown setting %q; if this file is another program's, name Throng's with --config", key)
	}
	if _, err := known.read(value); err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}
