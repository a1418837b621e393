from ray import serve


@serve.deployment
class Model:
    pass


app = Model.bind()
