"""Stand-ins on loopback for the services that Nebel crawls, used by the tests and the fault benchmark."""
