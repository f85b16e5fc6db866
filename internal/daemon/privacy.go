package daemon

func (d *daemon) privacyRoutes() {}

func (d *daemon) applyRetention() {}
