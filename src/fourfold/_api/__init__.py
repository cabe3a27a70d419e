"""The public functions: settle the options, then call the layers below."""
