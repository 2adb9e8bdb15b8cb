"""The same work for each client. One runs in a fresh process, which has imported only `harness`."""
