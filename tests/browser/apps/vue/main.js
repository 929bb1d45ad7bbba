// Hash routes over a JSON API. The page's data-list says how the list is shown.
import { createApp, onMounted, onUnmounted, ref, watchEffect } from "vue";
import { createRouter, createWebHashHistory } from "vue-router";

const root = document.getElementById("app");
const getJson = async (url) => (await fetch(url)).json();
const setTitle = (title) => (document.title = `${title} | Larkfield University`);

// Each calls `load` when the list's end is near, and returns a function that stops it.
const triggers = {
  whole: () => () => {},
  observer(load, end) {
    const observer = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && load());
    observer.observe(end);
    return () => observer.disconnect();
  },
  listener(load) {
    const check = () => scrollY + innerHeight > document.body.offsetHeight - 100 && load();
    addEventListener("scroll", check);
    return () => removeEventListener("scroll", check);
  },
};

const Home = {
  setup() {
    setTitle("Department of Computing");
  },
  template: `
    <h1>Department of Computing</h1>
    <p>We offer undergraduate and graduate degrees. Applications open in October.</p>`,
};

const People = {
  setup() {
    const people = ref([]);
    const end = ref(null);
    let page = 1;
    let stop;
    async function load() {
      if (!page) return;
      const query = root.dataset.list === "whole" ? "" : `?page=${page}`;
      page = null;
      const batch = await getJson(`/api/people${query}`);
      people.value.push(...batch.people);
      page = batch.next;
    }
    setTitle("People");
    onMounted(() => {
      load();
      stop = triggers[root.dataset.list](load, end.value);
    });
    onUnmounted(() => stop());
    return { people, end };
  },
  // The cards are tall, so that one batch more than fills a window.
  template: `
    <h1>People</h1>
    <div v-for="person in people" :key="person.id" style="height: 300px">
      <router-link :to="'/people/' + person.id">{{ person.name }}</router-link>
      <p>{{ person.position }}</p>
    </div>
    <div ref="end" style="height: 1px"></div>`,
};

const Person = {
  props: ["id"],
  setup(props) {
    const person = ref(null);
    watchEffect(async () => {
      person.value = await getJson(`/api/people/${props.id}`);
      setTitle(person.value.name);
    });
    return { person };
  },
  template: `
    <article v-if="person">
      <h1>{{ person.name }}</h1>
      <p>{{ person.position }}<br>{{ person.affiliation }}</p>
      <p>Office: {{ person.office }}<br>Email: {{ person.email }}</p>
      <h2>Biography</h2>
      <p>{{ person.biography }}</p>
      <h2>Research interests</h2>
      <ul><li v-for="topic in person.research">{{ topic }}</li></ul>
      <h2>Selected publications</h2>
      <ul><li v-for="paper in person.publications">{{ paper }}</li></ul>
    </article>
    <p v-else>Loading…</p>`,
};

const routes = [
  { path: "/", component: Home },
  { path: "/people", component: People },
  { path: "/people/:id", component: Person, props: true },
];
const template = `
  <nav><router-link to="/">Home</router-link> <router-link to="/people">People</router-link></nav>
  <main><router-view /></main>`;
createApp({ template }).use(createRouter({ history: createWebHashHistory(), routes })).mount(root);
