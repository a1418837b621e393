name: fit
entrypoint: python fit.py
working_dir: .
compute_config: small
