"""Every compiled function, and the engine that compiles and caches them."""
