package cli

import (
	"time"

	"github.com/sirupsen/logrus"
)

var (
	logLevels  = []string{"debug", "info", "warn", "error"}
	logFormats = []string{"text", "json"}

	logLevelSetting  = newSetting("log-level", oneOf("level", logLevels...), "info", "least level that is logged: debug, info, warn or error")
	logFormatSetting = newSetting("log-format", oneOf("format", logFormats...), "text", "form of the log on standard error: text or json")
)

func (a *app) setUpLog() {
	level, _ := logrus.ParseLevel(logLevelSetting.get(a)) // the setting allows only known levels
	a.log.SetLevel(level)
	if logFormatSetting.get(a) == "json" {
		a.log.SetFormatter(safeJSONFormatter{&logrus.JSONFormatter{TimestampFormat: time.RFC3339Nano, DisableHTMLEscape: true}})
	} else {
		// Without colours, logrus quotes the message as well as the fields.
		a.log.SetFormatter(&logrus.TextFormatter{DisableColors: true, TimestampFormat: "2006-01-02T15:04:05.000Z07:00"})
	}
}

type safeJSONFormatter struct{ logrus.Formatter }

func (f safeJSONFormatter) Format(entry *logrus.Entry) ([]byte, error) {
	line, err := f.Formatter.Format(entry)
	return []byte(escapeJSON(string(line))), err
}
