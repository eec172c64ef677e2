"""The studies of the two talks that describe the methods, rerun through the public interface."""
