// An override may narrow its return type, and further overrides still replace the original slot.
Animal animal = new Puppy();
Console.WriteLine(animal.Parent().GetType().Name + " " + animal.Self.GetType().Name);
Console.WriteLine(((Dog)animal).Parent().GetType().Name);

class Animal { public virtual Animal Parent() => new Animal(); public virtual object Self => "animal"; }
class Dog : Animal { public override Dog Parent() => new Dog(); public override Dog Self => new Dog(); }
class Puppy : Dog { public override Dog Parent() => new Puppy(); }
