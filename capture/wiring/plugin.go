package wiring

// PluginID is mindlog's plug-in in mindlog's marketplace.
const PluginID = Name + "@" + Name

// The files that every host's plug-in has, by their path in its folder.
const (
	PluginHooks    = "hooks/hooks.json"
	PluginLauncher = "hooks/mindlog.sh"
)

// Plugin is mindlog's plug-in, as a host has installed it.
type Plugin struct {
	// Root is its folder.
	Root string
	// Remove is the command that takes it out of the host.
	Remove string
	// Check is like [Setup.Check], for the plug-in's hooks. It may be nil.
	Check func(found []Hook, report *Checkup)
}
