"""The bundled site that `nebel demo` crawls."""
