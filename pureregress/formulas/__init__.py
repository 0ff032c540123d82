"""A formula in three steps: parse it, bind it to data, name its columns."""
