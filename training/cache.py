"""A disk cache for the slow steps: features, alignments and trials."""

import pickle

import platformdirs

CACHE = platformdirs.user_cache_path("lapel-training")


def cached(folder):
    """Pickle a function's result in `folder`, under the values of its arguments."""

    def decorate(make):
        def load(*arguments):
            path = CACHE / folder / f"{'-'.join(map(str, arguments)) or folder}.pickle"
            if not path.exists():
                made = pickle.dumps(make(*arguments))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(made)
            return pickle.loads(path.read_bytes())

        return load

    return decorate
